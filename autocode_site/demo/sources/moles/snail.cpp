#include <cstdio>

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        long long n, d, k = 0;
        scanf("%lld %lld", &n, &d);
        // The last k that is not enough, one bit at a time.
        for (long long bit = 1LL << 30; bit; bit >>= 1)
            if (d + (k + bit) * (k + bit + 1) / 2 < n) k += bit;
        printf("%lld\n", n <= d ? n : d + k + 1);
    }
}
