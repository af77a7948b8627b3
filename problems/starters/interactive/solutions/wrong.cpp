// A mistake that the tests must catch: counting up takes too many queries.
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
    int x = 1;
    while (x < n && !is_at_most(x)) x++;
    std::cout << "! " << x << std::endl;
}
