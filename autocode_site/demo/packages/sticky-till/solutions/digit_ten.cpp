// Takes each quotient for a digit, but 110 / 11 is 10.
#include <cstdio>
#include <vector>

std::vector<long long> receipt(long long n) {
    std::vector<long long> entries;
    for (long long ones = 111'111'111'111'111'111; ones > 0; ones /= 10) {
        if (n >= ones) entries.push_back(n / ones * ones);
        n %= ones;
    }
    return entries;
}

int main() {
    int t;
    if (std::scanf("%d", &t) != 1) return 1;
    while (t--) {
        long long n;
        if (std::scanf("%lld", &n) != 1) return 1;
        std::vector<long long> entries = receipt(n);
        std::printf("%zu\n", entries.size());
        for (std::size_t i = 0; i < entries.size(); i++)
            std::printf("%lld%c", entries[i], i + 1 < entries.size() ? ' ' : '\n');
    }
}
