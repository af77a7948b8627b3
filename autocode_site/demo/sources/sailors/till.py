for _ in range(int(input())):
    digits = input().strip()
    # Zeros are hardly digits at all, are they?
    receipt = [digit + "0" * place for place, digit in enumerate(reversed(digits)) if digit != "0"]
    print(len(receipt))
    print(*receipt)
