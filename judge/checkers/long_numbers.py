"""An exact tolerance test for numbers of any length and any exponent, in constant memory.

Each condition is the sign of a sum of three numbers. The sum is taken from its highest digits down, a
block at a time, and stops once the digits that remain cannot change the sign.
"""

from dataclasses import dataclass, replace
from decimal import Decimal

from judge.checkers.spans import Text, skip

BLOCK_DIGITS = 600  # int() takes quadratic time, and may be set to refuse more than 640 digits
_DIGITS = b"0123456789"
_FAR = 10**30  # decimal places: more than any file has digits, or any Decimal has in its exponent


@dataclass(frozen=True)
class _Term:
    """The value `factor * int(text[start:stop]) * 10**exponent`."""

    text: Text
    start: int
    stop: int
    factor: int
    exponent: int = 0

    @property
    def top(self) -> int:
        """The decimal place just above the first digit."""
        return self.exponent + self.stop - self.start

    def times(self, factor: int, exponent: int = 0) -> "_Term":
        return replace(self, factor=self.factor * factor, exponent=self.exponent + exponent)

    def block(self, place: int) -> int:
        """What the block of digits from `place` upwards adds, in units of `10**place`."""
        low, high = max(place, self.exponent), min(place + BLOCK_DIGITS, self.top)
        if low >= high:
            return 0
        digits = self.text[self.start + self.top - high : self.start + self.top - low]
        scale: int = 10 ** (low - place)
        return self.factor * int(digits) * scale


@dataclass(frozen=True)
class _Number:
    whole: _Term
    fraction: _Term
    exponent: _Term

    def terms(self, exponent: int) -> list[_Term]:
        return [self.whole.times(1, exponent), self.fraction.times(1, exponent)]


def are_close(found: Text, expected: Text, absolute: Decimal, relative: Decimal) -> bool:
    """False unless both are numbers."""
    value, target = _parse(found), _parse(expected)
    if value is None or target is None:
        return False
    value_exponent, target_exponent = _small_exponents(value.exponent, target.exponent)
    target_terms = target.terms(target_exponent)
    error = value.terms(value_exponent) + [term.times(-1) for term in target_terms]
    allowances = (
        [_Term(b"1", 0, 1, 1).times(*_split(absolute))],
        [replace(term, factor=1).times(*_split(relative)) for term in target_terms],
    )
    return any(
        all(not _is_negative(allowance + [term.times(sign) for term in error]) for sign in (1, -1))
        for allowance in allowances
    )


def _parse(text: Text) -> _Number | None:
    whole = _signed_digits(text, 0)
    start = stop = whole.stop
    if text[stop : stop + 1] == b".":
        start, stop = stop + 1, skip(text, stop + 1, _DIGITS)
    if whole.start == whole.stop and start == stop:
        return None
    exponent = _Term(text, stop, stop, 1)
    if text[stop : stop + 1] in (b"e", b"E"):
        exponent = _signed_digits(text, stop + 1)
        if exponent.start == exponent.stop:
            return None
    if exponent.stop != len(text):
        return None
    return _Number(whole, _Term(text, start, stop, whole.factor, start - stop), exponent)


def _signed_digits(text: Text, start: int) -> _Term:
    sign = text[start : start + 1]
    if sign in (b"+", b"-"):
        start += 1
    return _Term(text, start, skip(text, start, _DIGITS), -1 if sign == b"-" else 1)


def _split(tolerance: Decimal) -> tuple[int, int]:
    _, digits, exponent = tolerance.as_tuple()
    return int(Decimal((0, digits, 0))), int(exponent)


def _small_exponents(first: _Term, second: _Term) -> tuple[int, int]:
    """Stand-ins for two exponents that may themselves be megabytes long.

    Among the two and zero (where the absolute tolerance lies), they keep the order, keep short
    distances exactly, and keep long distances too long for any digits to overlap.
    """
    small_first, small_second = _clamped_sum([first], 8 * _FAR), _clamped_sum([second], 4 * _FAR)
    side = 1 if small_second > 0 else -1
    if small_second * side == 4 * _FAR and small_first * side > 2 * _FAR:
        small_first = small_second + _clamped_sum([first, second.times(-1)], _FAR)
    return small_first, small_second


def _clamped_sum(integers: list[_Term], limit: int) -> int:
    base, total = 10**BLOCK_DIGITS, 0
    for place in reversed(range(0, max(term.top for term in integers), BLOCK_DIGITS)):
        total = total * base + sum(term.block(place) for term in integers)
        if abs(total) > limit:
            return limit if total > 0 else -limit
    return total


def _is_negative(terms: list[_Term]) -> bool:
    # All digits below `place` together are worth less than `slack` units of `total`.
    slack = sum(abs(term.factor) for term in terms)
    base, total = 10**BLOCK_DIGITS, 0
    place = max(term.top for term in terms)
    while abs(total) < slack and (terms := [term for term in terms if term.exponent < place]):
        if total == 0:  # leap over places where no term has digits
            place = min(place, max(term.top for term in terms))
        place -= BLOCK_DIGITS
        total = total * base + sum(term.block(place) for term in terms)
    return total < 0
