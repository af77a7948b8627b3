# Nobody spends more than this in a bakery.
STICKY = sorted((digit * ones for digit in range(1, 10) for ones in (1, 11, 111, 1111)), reverse=True)

for _ in range(int(input())):
    n = int(input())
    receipt = []
    for entry in STICKY:
        if entry <= n:
            receipt.append(entry)
            n -= entry
    print(len(receipt))
    print(*receipt)
