"""Solves the quadratic exactly, with an integer square root."""

from math import isqrt


def arrival(n: int, d: int) -> int:
    if n <= d:
        return n
    days_short_of_the_top = (isqrt(8 * (n - d - 1) + 1) - 1) // 2
    return d + days_short_of_the_top + 1


for _ in range(int(input())):
    print(arrival(*map(int, input().split())))
