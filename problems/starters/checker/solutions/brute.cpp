// O(n^2): tries every pair. Slow, but plainly right.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n;
    std::cin >> n;
    std::vector<int> a(n);
    for (int& value : a) std::cin >> value;

    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            if (a[i] == a[j]) {
                std::cout << i + 1 << " " << j + 1 << "\n";
                return 0;
            }
        }
    }
    std::cout << "-1\n";
}
