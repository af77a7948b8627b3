// Skips the days that end on the ground, but follows the rest: over a billion on a tall pole.
#include <cstdio>

long long arrival(long long n, long long d) {
    if (n <= d) return n;
    long long day = d, height = 0;
    while (height + d < n) {
        day++;
        height += day - d;
    }
    return day;
}

int main() {
    int t;
    if (std::scanf("%d", &t) != 1) return 1;
    while (t--) {
        long long n, d;
        if (std::scanf("%lld %lld", &n, &d) != 2) return 1;
        std::printf("%lld\n", arrival(n, d));
    }
}
