"""Picks from a list of all sticky numbers, and prints the smallest entry first, unlike the jury's answers."""

STICKY = [int(digit * length) for digit in "123456789" for length in range(1, 19)]

for _ in range(int(input())):
    owed = int(input())
    entries = []
    while owed:
        entries.append(max(entry for entry in STICKY if entry <= owed))
        owed -= entries[-1]
    print(len(entries))
    print(*reversed(entries))
