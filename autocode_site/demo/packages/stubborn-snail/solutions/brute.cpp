// O(n): follows the snail through every day and night.
#include <cstdio>

long long arrival(long long n, long long d) {
    long long height = 0;
    for (long long day = 1;; day++) {
        height += day;
        if (height >= n) return day;
        height = height > d ? height - d : 0;
    }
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
