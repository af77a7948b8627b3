// Solves the quadratic in double, which loses the last centimetre of a tall pole.
#include <cmath>
#include <cstdio>

long long arrival(long long n, long long d) {
    if (n <= d) return n;
    double k = (std::sqrt(8 * static_cast<double>(n - d) + 1) - 1) / 2;
    return d + static_cast<long long>(std::ceil(k));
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
