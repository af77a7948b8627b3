from math import isqrt

for _ in range(int(input())):
    n, d = map(int, input().split())
    if n <= d:
        print(n)
        continue
    k = isqrt(2 * (n - d))
    if k * (k + 1) // 2 < n - d:
        k += 1
    print(d + k)
