#include <cstdio>

char ping(int p) {
    printf("? %d\n", p);
    fflush(stdout);
    char reply[8];
    scanf("%7s", reply);
    return reply[0];
}

int find_whale(int west, int east) {
    if (west == east) return west;
    int p = west + (east - west) / 2;
    switch (ping(p)) {
        case 'W': return find_whale(west - 1, p - 2);
        case 'E': return find_whale(p + 2, east + 1);
        default: return p;
    }
}

int main() {
    int n;
    scanf("%d", &n);
    printf("! %d\n", find_whale(1, n));
}
