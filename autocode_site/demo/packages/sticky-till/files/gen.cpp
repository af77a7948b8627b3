// gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=corners|ten_ones|tle_dense|tle_chain]
// The type chooses the usual shape of a bill, and a mode overrides it.
#include "testlib.h"

long long n_min, n_max;

// The longest number made of ones that is at most `limit`, or 1.
long long ones_up_to(long long limit) {
    long long ones = 1;
    while (ones <= (limit - 1) / 10) ones = ones * 10 + 1;
    return ones;
}

// The ends of the range, and the neighbours of sticky numbers.
long long corner() {
    long long sticky = ones_up_to(n_max) * rnd.next(1, 9);
    return rnd.any(std::vector<long long>{n_min, n_max, sticky - 1, sticky, sticky + 1});
}

// A greedy solution is left with a number such as 1110, which holds ten times 111.
long long ten_ones() {
    long long longest = ones_up_to(n_max), ones = longest;
    for (int cuts = rnd.next(0, 17); cuts > 0 && ones > 11; cuts--) ones /= 10;
    return longest * rnd.next(ones == longest ? 1 : n_min / longest, n_max / longest) + ones - 1;
}

// One entry of every length, which makes the longest greedy receipts.
long long every_length(int least_digit) {
    long long bill = 0;
    for (long long ones = ones_up_to(n_max); ones > 0; ones /= 10) bill += ones * rnd.next(least_digit, 8);
    return bill;
}

long long make_bill(int type, const std::string& mode) {
    if (mode == "mode=corners") return corner();
    if (mode == "mode=ten_ones") return ten_ones();
    if (type == 1) return rnd.next(n_min, std::min(n_max, n_min + 24));
    if (type == 2) return rnd.next(n_min, n_max);
    if (type == 3) return corner();
    return every_length(mode == "mode=tle_chain" ? 1 : 7);
}

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    ensuref(argc >= 7, "usage: gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=...]");
    int type = std::stoi(argv[2]);
    n_min = std::stoll(argv[3]);
    n_max = std::stoll(argv[4]);
    int t = rnd.next(std::stoi(argv[5]), std::stoi(argv[6]));

    std::printf("%d\n", t);
    for (int i = 0; i < t; i++) {
        long long bill = make_bill(type, argc > 7 ? argv[7] : "");
        if (bill < n_min || bill > n_max) bill = rnd.next(n_min, n_max);  // the shape does not fit the range
        std::printf("%lld\n", bill);
    }
}
