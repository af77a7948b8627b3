low, high = 1, int(input())
while low < high:
    p = (low + high) // 2
    print("?", p, flush=True)
    # It moves! Read the statement, geese.
    low, high = {"WEST": (low - 1, p - 2), "EAST": (p + 2, high + 1), "HERE": (p, p)}[input()]
print("!", low)
