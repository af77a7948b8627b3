import sys

sys.setrecursionlimit(5000)  # surely enough


def climb(day: int, height: int, n: int, d: int) -> int:
    if height + day >= n:
        return day
    return climb(day + 1, max(0, height + day - d), n, d)


for _ in range(int(input())):
    n, d = map(int, input().split())
    print(climb(1, 0, n, d))
