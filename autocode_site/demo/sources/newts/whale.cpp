#include <cstdio>

int main() {
    int p;
    scanf("%d", &p);
    // It swims one buoy a ping and we row two, so we catch it in the end.
    while (true) {
        printf("? %d\n", p);
        fflush(stdout);
        char reply[8];
        if (scanf("%7s", reply) != 1) return 0;
        if (reply[0] == 'H') break;
        p -= 2;
    }
    printf("! %d\n", p);
}
