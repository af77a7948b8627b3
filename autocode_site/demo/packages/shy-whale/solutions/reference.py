"""Searches for the buoy where the whale started, and adds up how far it has swum since."""

low, high = 1, int(input())
drift = 0
while low < high:
    middle = (low + high + 1) // 2
    print("?", middle + drift, flush=True)
    echo = input()
    if echo == "WEST":
        high, drift = middle - 1, drift - 1
    elif echo == "EAST":
        low, drift = middle + 1, drift + 1
    else:
        low = high = middle
print("!", low + drift, flush=True)
