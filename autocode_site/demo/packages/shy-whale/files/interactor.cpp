#include "testlib.h"

const int MAX_PINGS = 30;
const int MARGIN = 100;  // buoys beyond 0 and n that may be named

int main(int argc, char* argv[]) {
    registerInteraction(argc, argv);
    int n = inf.readInt();
    int whale = inf.readInt();
    std::cout << n << std::endl;

    for (int pings = 0;; pings++) {
        std::string command = ouf.readToken();
        if (command != "?" && command != "!")
            quitf(_pe, "expected ? or !, found \"%s\"", compress(command).c_str());
        int buoy = ouf.readInt(-MARGIN, n + MARGIN, "p");

        if (command == "!") {
            if (buoy != whale) quitf(_wa, "the whale is at buoy %d, not %d", whale, buoy);
            // In an interactor, testlib does not look for unread output by itself.
            if (!ouf.seekEof()) quitf(_pe, "output after the final answer");
            tout << whale << std::endl;
            quitf(_ok, "found after %d pings", pings);
        }

        if (pings == MAX_PINGS) quitf(_wa, "more than %d pings", MAX_PINGS);
        std::cout << (whale < buoy ? "WEST" : whale > buoy ? "EAST" : "HERE") << std::endl;
        whale += (whale > buoy) - (whale < buoy);
    }
}
