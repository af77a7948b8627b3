from decimal import Decimal
from math import ceil

from judge.task import Limits

_LONGEST_MS = 600_000  # the most that `Limits` takes


def multiplied(limits: Limits, time_multiplier: Decimal) -> Limits:
    """A problem's limits for a language that the contest gives more time, or less."""
    return limits.replace(time_ms=min(ceil(limits.time_ms * time_multiplier), _LONGEST_MS))
