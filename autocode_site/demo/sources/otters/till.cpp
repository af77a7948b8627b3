#include <cstdio>

long long largest_sticky(long long limit) {
    long long best = 1;
    for (int digit = 1; digit <= 9; digit++) {
        long long value = 0;
        for (int length = 1; length <= 18; length++) {
            value = value * 10 + digit;
            if (value <= limit && value > best) best = value;
        }
    }
    return best;
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        long long n, entries[20];
        scanf("%lld", &n);
        int k = 0;
        while (n > 0) {
            entries[k] = largest_sticky(n);
            n -= entries[k++];
        }
        printf("%d\n", k);
        while (k--) printf("%lld ", entries[k]);
        puts("");
    }
}
