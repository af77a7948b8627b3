// Reads the test from `inf` and the contestant from `ouf`, and replies on standard output. Flush every line.
#include "testlib.h"

const int MAX_QUERIES = 20;

int main(int argc, char* argv[]) {
    registerInteraction(argc, argv);
    int n = inf.readInt();
    int x = inf.readInt();
    std::cout << n << std::endl;

    for (int queries = 0;; queries++) {
        std::string command = ouf.readToken();
        if (command != "?" && command != "!") quitf(_pe, "\"%s\" is not ? or !", compress(command).c_str());
        int y = ouf.readInt(1, n, "y");
        if (command == "!") {
            if (y != x) quitf(_wa, "the number is %d, not %d", x, y);
            // In an interactor, testlib does not look for unread output by itself.
            if (!ouf.seekEof()) quitf(_pe, "output after the final answer");
            quitf(_ok, "found with %d queries", queries);
        }
        if (queries == MAX_QUERIES) quitf(_wa, "more than %d queries", MAX_QUERIES);
        std::cout << (x <= y ? "YES" : "NO") << std::endl;
    }
}
