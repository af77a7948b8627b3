#include <cstdio>

int main() {
    int first = 1, count;
    scanf("%d", &count);
    while (count > 1) {
        int west = count / 2, p = first + west;
        printf("? %d\n", p);
        fflush(stdout);
        char reply[8];
        scanf("%7s", reply);
        if (reply[0] == 'H') first = p, count = 1;
        if (reply[0] == 'W') first--, count = west;
        if (reply[0] == 'E') first = p + 2, count -= west + 1;
    }
    printf("! %d\n", first);
}
