// O(log n): binary search on an interval that swims with the whale.
#include <cstdio>

int main() {
    int low = 1, high;
    if (std::scanf("%d", &high) != 1) return 0;
    while (low < high) {
        int middle = low + (high - low) / 2;
        std::printf("? %d\n", middle);
        std::fflush(stdout);
        char echo[8];
        if (std::scanf("%7s", echo) != 1) return 0;
        if (echo[0] == 'W') {
            low--;
            high = middle - 2;
        } else if (echo[0] == 'E') {
            low = middle + 2;
            high++;
        } else {
            low = high = middle;
        }
    }
    std::printf("! %d\n", low);
}
