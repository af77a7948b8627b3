// O(log n): always rings up the largest sticky number that fits.
#include <cstdio>
#include <vector>

std::vector<long long> receipt(long long n) {
    std::vector<long long> entries;
    long long ones = 111'111'111'111'111'111;
    while (n > 0) {
        if (ones > n) {
            ones /= 10;
            continue;
        }
        long long digit = n / ones < 9 ? n / ones : 9;
        entries.push_back(digit * ones);
        n -= digit * ones;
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
