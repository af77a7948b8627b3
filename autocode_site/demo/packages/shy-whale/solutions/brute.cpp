// O(n log^2 n): replays all the pings for every possible start, and pings the median of the whales that fit.
#include <cstdio>
#include <vector>

struct Ping {
    int buoy, direction;  // the way that the whale fled: -1, 0 or 1
};

std::vector<Ping> pings;

// Moves a whale through the pings so far, and says whether it would have given the same echoes.
bool replay(int& whale) {
    for (Ping ping : pings) {
        if ((whale > ping.buoy) - (whale < ping.buoy) != ping.direction) return false;
        whale += ping.direction;
    }
    return true;
}

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 0;
    while (true) {
        int candidates = 0, median = 0, seen = 0;
        for (int start = 1; start <= n; start++) {
            int whale = start;
            candidates += replay(whale);
        }
        for (int start = 1; start <= n; start++) {
            int whale = start;
            if (replay(whale) && seen++ == candidates / 2) median = whale;
        }
        std::printf("%c %d\n", candidates == 1 ? '!' : '?', median);
        std::fflush(stdout);
        char echo[8];
        if (candidates == 1 || std::scanf("%7s", echo) != 1) return 0;
        pings.push_back({median, (echo[0] == 'E') - (echo[0] == 'W')});
    }
}
