// A mistake that the tests must catch: it looks at neighbours without sorting.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    for (int i = 1; i < n; i++) {
        if (a[i - 1] == a[i]) {
            std::cout << i << " " << i + 1 << "\n";
            return 0;
        }
    }
    std::cout << "-1\n";
}
