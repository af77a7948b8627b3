// Follows the whale from the west, gaining one buoy a ping. The battery lasts only in a short channel.
#include <cstdio>

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 0;
    for (int buoy = 1;; buoy += 2) {
        std::printf("? %d\n", buoy);
        std::fflush(stdout);
        char echo[8];
        if (std::scanf("%7s", echo) != 1) return 0;
        if (echo[0] == 'H') {
            std::printf("! %d\n", buoy);
            return 0;
        }
    }
}
