low, high = 1, int(input())
while low < high:
    p = (low + high) // 2
    print("?", p, flush=True)
    if input() == "EAST":
        low = p + 1
    else:
        high = p
print("!", low)
