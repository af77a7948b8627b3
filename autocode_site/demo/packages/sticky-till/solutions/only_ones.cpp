// Uses only the key 1. The sum is right, but the receipt is too long.
#include <cstdio>
#include <vector>

std::vector<long long> receipt(long long n) {
    std::vector<long long> entries;
    for (long long ones = 111'111'111'111'111'111; ones > 0; ones /= 10)
        for (; n >= ones; n -= ones) entries.push_back(ones);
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
