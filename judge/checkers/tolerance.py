"""Whether one token is a number close enough to another.

Three methods, from the fastest. Doubles accept what is clearly inside the tolerance, and never reject.
Decimals decide exactly for numbers of ordinary size, and `long_numbers` for all others.
"""

import math
import re
from collections.abc import Iterable
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from operator import sub

from judge.checkers import long_numbers
from judge.checkers.spans import Text

# Over these characters, float() takes exactly our grammar: no nan, inf, underscores or blanks.
_NUMBER_CHARACTERS = b"0123456789+-.eE"
# Bounded, since an exact difference has as many digits as lie between the two numbers' extremes.
_ORDINARY = re.compile(rb"[+-]?(?:\d{1,400}(?:\.\d{0,400})?|\.\d{1,400})(?:[eE][+-]?\d{1,3})?")

_ROUNDING = 1e-15  # over four times the relative error of reading two doubles and subtracting them
_UNDERFLOW = 1e-300  # far above the absolute error of doubles near zero


class Tolerance:
    def __init__(self, absolute: Decimal | None, relative: Decimal | None) -> None:
        # Either is enough, and zero admits only equal values, so zero can stand for "not set".
        self._absolute = absolute or Decimal(0)
        self._relative = relative or Decimal(0)
        self._exact = Context(prec=MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])

    def first_rejected(self, found: list[bytes], expected: list[bytes]) -> int | None:
        doubtful = self._doubtful(found, expected)
        return next((index for index in doubtful if not self.accepts(found[index], expected[index])), None)

    def accepts(self, found: Text, expected: Text) -> bool:
        """False unless both are numbers."""
        value, target = _ordinary(found), _ordinary(expected)
        if value is None or target is None:
            return long_numbers.are_close(found, expected, self._absolute, self._relative)
        error = self._exact.subtract(value, target).copy_abs()
        return error <= self._absolute or error <= self._exact.multiply(self._relative, target.copy_abs())

    def _doubtful(self, found: list[bytes], expected: list[bytes]) -> Iterable[int]:
        """The indexes of the pairs that doubles cannot vouch for."""
        values, targets = _doubles(found), _doubles(expected)
        if not values or not targets:
            return range(len(found))
        # Both are understated, and capped so that nothing below overflows. A number too large for a
        # double makes the error inf or nan, which fails both comparisons.
        absolute = min(float(self._absolute), 1e300) * (1 - 2 * _ROUNDING) - _UNDERFLOW
        relative = min(float(self._relative), 1.0) * (1 - 2 * _ROUNDING) - _ROUNDING
        # Usually the worst error of the batch will do. max() may overlook a nan, but that takes an
        # infinite target, and then no error is below the bound.
        if max(map(abs, map(sub, values, targets))) < absolute - _ROUNDING * math.hypot(*targets):
            return ()
        return [
            index
            for index, (value, target) in enumerate(zip(values, targets, strict=True))
            if not (
                (error := abs(value - target)) < relative * (size := abs(target)) - _UNDERFLOW
                or error < absolute - _ROUNDING * size
            )
        ]


def _doubles(tokens: list[bytes]) -> list[float] | None:
    if b"".join(tokens).translate(None, _NUMBER_CHARACTERS):
        return None
    try:
        return list(map(float, tokens))
    except ValueError:
        return None


def _ordinary(token: Text) -> Decimal | None:
    return Decimal(token.decode()) if isinstance(token, bytes) and _ORDINARY.fullmatch(token) else None
