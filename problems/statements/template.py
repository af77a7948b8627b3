"""What a setter finds in the editor of a new problem."""

NEW_STATEMENT = r"""# Title

## Limits

Time: 2 seconds. Memory: 256 MB.

## Description

Tell the story in a few lines, then say exactly what must be found. For example: given two integers
$a$ and $b$, find their sum.

## Input

One line with two integers $a$ and $b$ ($1 \le a, b \le 10^9$).

## Output

One line with one integer: $a + b$.

## Samples

### Sample Input 1

```
2 3
```

### Sample Output 1

```
5
```

## Notes

In the first sample, $2 + 3 = 5$.
"""

NEW_TUTORIAL = """# Title

## Approach

## Why it is right

## Complexity
"""
