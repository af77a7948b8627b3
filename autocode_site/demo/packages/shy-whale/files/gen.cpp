// gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=west|east|middle|tle_dense|tle_chain]
// A test holds one whale, so the range of t is ignored. A mode overrides the type's choice of buoy.
#include "testlib.h"

// A start that bisection finds as late as it can: it is never in the middle, nor in the smaller half.
// Between equal halves it zigzags, or else chooses at random.
int well_hidden(int n, bool zigzag) {
    int low = 1, high = n;
    for (int ping = 0; low < high; ping++) {
        int middle = low + (high - low) / 2;
        bool may_go_west = middle - low == high - middle;
        if (may_go_west && (zigzag ? ping % 2 : rnd.next(2))) high = middle - 1;
        else low = middle + 1;
    }
    return low;
}

int start(int n, int type, const std::string& mode) {
    if (mode == "mode=west") return 1;
    if (mode == "mode=east") return n;
    if (mode == "mode=middle") return (n + 1) / 2;
    if (type == 3) return rnd.next(2) ? 1 : n;
    if (type == 4) return well_hidden(n, mode == "mode=tle_chain");
    return rnd.next(1, n);
}

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    ensuref(argc >= 7, "usage: gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=...]");
    int type = std::stoi(argv[2]), n_min = std::stoi(argv[3]), n_max = std::stoi(argv[4]);
    int n = rnd.next(n_min, type == 1 ? std::min(n_max, n_min + 4) : n_max);
    std::printf("%d %d\n", n, start(n, type, argc > 7 ? argv[7] : ""));
}
