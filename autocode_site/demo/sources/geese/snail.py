from math import ceil, sqrt

for _ in range(int(input())):
    n, d = map(int, input().split())
    # k(k+1)/2 >= n - d, straight from the quadratic formula
    print(n if n <= d else d + ceil((sqrt(8 * (n - d) + 1) - 1) / 2))
