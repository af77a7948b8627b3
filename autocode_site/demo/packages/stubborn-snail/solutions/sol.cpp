// O(log n): on the evening of day d + k, the snail is at height d + k(k+1)/2.
#include <cstdio>

long long arrival(long long n, long long d) {
    if (n <= d) return n;
    long long too_few = 0, enough = 2'000'000'000;
    while (enough - too_few > 1) {
        long long k = (too_few + enough) / 2;
        if (k * (k + 1) / 2 >= n - d) enough = k;
        else too_few = k;
    }
    return d + enough;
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
