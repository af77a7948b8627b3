#include <cstdio>

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        long long n, d, day = 1, height = 1;
        scanf("%lld %lld", &n, &d);
        while (height < n) {
            height -= d;
            if (height < 0) height = 0;
            height += ++day;
        }
        printf("%lld\n", day);
    }
}
