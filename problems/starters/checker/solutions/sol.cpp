// O(n log n): after sorting, socks of one colour are neighbours.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    std::vector<std::pair<int, int>> socks;
    for (int i = 0; i < n; i++) socks.push_back({a[i], i + 1});
    std::sort(socks.begin(), socks.end());
    for (int i = 1; i < n; i++) {
        if (socks[i - 1].first == socks[i].first) {
            std::cout << socks[i - 1].second << " " << socks[i].second << "\n";
            return 0;
        }
    }
    std::cout << "-1\n";
}
