// O(n): lists every number that fits the replies so far, and asks about the middle one.
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

bool is_at_most(int y) {
    std::cout << "? " << y << std::endl;
    std::string reply;
    if (!(std::cin >> reply)) std::exit(0);  // the judge has given its verdict
    return reply == "YES";
}

int main() {
    int n;
    std::cin >> n;
    std::vector<int> left;
    for (int x = 1; x <= n; x++) left.push_back(x);
    while (left.size() > 1) {
        int y = left[(left.size() - 1) / 2];
        bool reply = is_at_most(y);
        std::vector<int> fitting;
        for (int x : left)
            if ((x <= y) == reply) fitting.push_back(x);
        left = fitting;
    }
    std::cout << "! " << left[0] << std::endl;
}
