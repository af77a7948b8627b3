// gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=least|largest]
// Prints one test. The types are 1 tiny, 2 random, 3 extreme and 4 slow for a naive solution.
// Use only `rnd`, which testlib seeds from the arguments. Ignore words that you do not know.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    ensuref(argc >= 7, "usage: gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=...]");
    int type = std::stoi(argv[2]);
    int n = rnd.next(std::stoi(argv[3]), std::stoi(argv[4]));
    std::string mode = argc > 7 ? argv[7] : "";

    int x = rnd.next(1, n);
    if (type == 3) x = rnd.next(2) ? 1 : n;
    if (type == 4) x = (n + 2) / 3;  // bisection turns left and right by turns
    if (mode == "mode=least") x = 1;
    if (mode == "mode=largest") x = n;
    println(n, x);
}
