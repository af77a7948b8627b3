// gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=gains|losses]
// Prints one test. The types are 1 tiny, 2 random, 3 extreme and 4 slow for a naive solution.
// Use only `rnd`, which testlib seeds from the arguments. Ignore words that you do not know.
#include "testlib.h"

const int MOST = 1'000'000'000;

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    ensuref(argc >= 7, "usage: gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=...]");
    int type = std::stoi(argv[2]);
    int n = rnd.next(std::stoi(argv[3]), std::stoi(argv[4]));
    std::string mode = argc > 7 ? argv[7] : "";

    std::vector<int> a(n);
    for (int& value : a) {
        if (mode == "mode=gains") value = MOST;
        else if (mode == "mode=losses") value = -MOST;
        else if (type == 1) value = rnd.next(-5, 5);
        else if (type == 3) value = rnd.next(2) ? MOST : -MOST;
        else value = rnd.next(-MOST, MOST);
    }
    if (type == 4) std::sort(a.begin(), a.end());
    println(n);
    println(a);
}
