// gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [mode=corners|close_call|slippery|tle_dense|tle_chain]
// The type chooses the usual shape of a test, and a mode overrides it. The slide d never exceeds n_max.
#include "testlib.h"

struct Pole {
    long long n, d;
};

long long n_min, n_max;

long long any_height() { return rnd.next(n_min, n_max); }

long long near_top() { return rnd.next(std::max(n_min, n_max - n_max / 10), n_max); }

Pole tiny() {
    long long n = rnd.next(n_min, std::min(n_max, n_min + 9));
    return {n, rnd.next(0LL, std::min(n_max, 10LL))};
}

// Both ends of the height's range, with slides at the ends of theirs or next to the height.
Pole corner() {
    long long n = rnd.any(std::vector<long long>{n_min, n_max, any_height()});
    long long d = rnd.any(std::vector<long long>{0, 1, 2, n / 3, n / 2, n - 1, n, n + 1, n_max});
    return {n, std::min(d, n_max)};
}

// One evening the snail is exactly at the top, or one centimetre above or below it.
Pole close_call(long long longest_slide) {
    long long n = near_top();
    long long climb = n - rnd.next(0LL, std::min(n, longest_slide));
    long long k = 0;
    for (long long step = 1LL << 30; step > 0; step /= 2)
        if ((k + step) * (k + step + 1) / 2 <= climb) k += step;
    long long d = n - k * (k + 1) / 2 + rnd.next(-1, 1);
    return {n, std::max(0LL, std::min(d, n_max))};
}

// The snail hardly ever wakes above the ground.
Pole slippery() {
    long long n = near_top();
    return {n, rnd.next(std::max(0LL, n - 1000), std::min(n_max, n + 1000))};
}

Pole make_pole(int type, const std::string& mode) {
    if (mode == "mode=corners") return corner();
    if (mode == "mode=close_call") return close_call(type == 4 ? 0 : n_max / 2);
    if (mode == "mode=slippery") return slippery();
    if (type == 1) return tiny();
    if (type == 3) return corner();
    long long n = type == 4 ? near_top() : any_height();
    if (type == 2) return {n, rnd.next(0LL, n_max)};
    if (mode == "mode=tle_chain") return {n, rnd.next(n / 4, n / 2)};  // a long wait, then a long climb
    return {n, rnd.next(0LL, std::min(n / 10, 9LL))};                  // the longest climb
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
        Pole pole = make_pole(type, argc > 7 ? argv[7] : "");
        std::printf("%lld %lld\n", pole.n, pole.d);
    }
}
