"""Finds right receipts, but writes them as sums."""

STICKY = [int(digit * length) for digit in "123456789" for length in range(1, 19)]

for _ in range(int(input())):
    owed = int(input())
    entries = []
    while owed:
        entries.append(max(entry for entry in STICKY if entry <= owed))
        owed -= entries[-1]
    print(len(entries))
    print(*entries, sep=" + ")
