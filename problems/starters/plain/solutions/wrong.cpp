// A mistake that the tests must catch: the totals do not fit into 32 bits.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    int best = a[0], ending_here = 0;
    for (int value : a) {
        ending_here = std::max(ending_here, 0) + value;
        best = std::max(best, ending_here);
    }
    std::cout << best << "\n";
}
