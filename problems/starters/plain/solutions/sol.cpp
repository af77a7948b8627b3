// O(n): extends the best stretch that ends yesterday, or starts anew.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    long long best = a[0], ending_here = 0;
    for (int value : a) {
        ending_here = std::max(ending_here, 0LL) + value;
        best = std::max(best, ending_here);
    }
    std::cout << best << "\n";
}
