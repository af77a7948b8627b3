// O(n log n): finds the shortest receipt for every amount up to n, so it relies on no greedy argument.
#include <cstdio>
#include <vector>

// The last entry of a shortest receipt for `amount`, given the lengths for all smaller amounts.
long long best_entry(long long amount, const std::vector<char>& fewest) {
    long long best = 1;
    for (int digit = 1; digit <= 9; digit++)
        for (long long entry = digit; entry <= amount; entry = entry * 10 + digit)
            if (fewest[amount - entry] < fewest[amount - best]) best = entry;
    return best;
}

std::vector<long long> receipt(long long n) {
    std::vector<char> fewest = {0};
    for (long long amount = 1; amount <= n; amount++)
        fewest.push_back(fewest[amount - best_entry(amount, fewest)] + 1);
    std::vector<long long> entries;
    for (; n > 0; n -= entries.back()) entries.push_back(best_entry(n, fewest));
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
