// O(n^2): tries every stretch. Slow, but plainly right.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    long long best = a[0];
    for (int first = 0; first < n; first++) {
        long long total = 0;
        for (int last = first; last < n; last++) {
            total += a[last];
            best = std::max(best, total);
        }
    }
    std::cout << best << "\n";
}
