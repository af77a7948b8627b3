// O(log n): halves the interval with each query.
#include <cstdlib>
#include <iostream>
#include <string>

bool is_at_most(int y) {
    std::cout << "? " << y << std::endl;
    std::string reply;
    if (!(std::cin >> reply)) std::exit(0);  // the judge has given its verdict
    return reply == "YES";
}

int main() {
    int n;
    std::cin >> n;
    int low = 1, high = n;
    while (low < high) {
        int middle = (low + high) / 2;
        if (is_at_most(middle)) high = middle;
        else low = middle + 1;
    }
    std::cout << "! " << low << std::endl;
}
