for _ in range(int(input())):
    n = int(input())
    receipt = []
    for length in range(18, 0, -1):
        for digit in "987654321":
            entry = int(digit * length)
            if entry <= n:
                receipt.append(entry)
                n -= entry
    print(len(receipt))
    print(*receipt)
