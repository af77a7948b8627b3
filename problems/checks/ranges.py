r"""Finds ranges such as $1 \le a_i, b_i \le 2 \cdot 10^5$ in prose, or `1 <= n <= 10**5` in Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from problems.checks.overview import Side

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\leq?(?:slant)?(?![a-z])|[≤⩽≦]", "<="),
        (r"\\geq?(?:slant)?(?![a-z])|[≥⩾≧]", ">="),
        (r"\\lt(?![a-z])|&lt;", "<"),
        (r"\\gt(?![a-z])|&gt;", ">"),
        (r"\\(?:cdot|times)(?![a-z])|[×·⋅]", "*"),
        (r"\*\*", "^"),
        (r"−", "-"),
        (r"\\(?:text|math)[a-z]*\{(\w+)\}", r"\1"),
        (r"(?<=\d)(?:\\[,;! ]|\{,\}|[,_ ])(?=\d{3}(?!\d))", ""),
        (r"\\[,;! ]|~", " "),
        (r"\^\{(-?\d+)\}", r"^\1"),
    )
]
_ENORMOUS = 10**100  # no validator reads such a number, and a float could not show it
_POWER = r"\d{1,30}(?:\.\d{1,30})?(?:[eE]-?\d{1,2}|\^-?\d{1,2})?"
_NUMBER = rf"-?{_POWER}(?: ?[-+*] ?{_POWER}){{0,3}}"
_NAME = r"[A-Za-z][A-Za-z0-9]{0,20}(?:_\{[^{}]{1,12}\}|_\w{1,20}|\[\w{1,5}\]){0,2}"
_TERM = rf"(?:{_NUMBER}|{_NAME}(?: ?, ?{_NAME}){{0,9}})"
# What touches a term on the outside may be part of it, as in "\sum n", "n * m" or "2n".
_CHAIN = re.compile(
    rf"(?<![\w\\^*/+|.}}-])(?<![*/+^}}-] )(?<!\\sum )(?<!\\sum_i ){_TERM}(?: ?[<>]=? ?{_TERM}){{1,6}}"
    r"(?![\w^(\[{]|\.\d| ?[-+*/^] ?[\w(\\])",
    re.ASCII,
)
_OF_A_TOTAL = re.compile(r"(?:\b(?:sum|total) of(?: all)?|\\sum\S*) ?\$?$", re.IGNORECASE)


@dataclass(frozen=True)
class Stated:
    variable: str
    side: Side
    value: Fraction
    is_strict: bool


def bare_name(name: str) -> str:
    """The same for a, a_i, a_{i,j} and a[i]."""
    return re.sub(r"_\{.*|_\w\b|\[.*", "", name.strip())


def stated_bounds(text: str) -> Iterator[Stated]:
    """Only a number right beside a name counts: 1 <= k <= n <= 9 says nothing sure of k's maximum."""
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = re.sub(r"[ \t]+", " ", text)
    for chain in _CHAIN.finditer(text):
        if _OF_A_TOTAL.search(text[max(0, chain.start() - 30) : chain.start()]):
            continue
        pieces = re.split(r" ?([<>]=?) ?", chain[0])
        for (left, right), sign in zip(pairwise(pieces[::2]), pieces[1::2], strict=True):
            small, great = (left, right) if "<" in sign else (right, left)
            sides: tuple[tuple[str, str, Side], ...] = ((small, great, "minimum"), (great, small, "maximum"))
            for number, names, side in sides:
                if not number[0].isalpha() and names[0].isalpha() and abs(_value(number)) < _ENORMOUS:
                    for name in re.findall(_NAME, names):
                        yield Stated(bare_name(name), side, _value(number), "=" not in sign)


def _value(number: str) -> Fraction:
    total = Fraction(0)
    for sign, product in re.findall(rf"([-+]?)({_POWER}(?:\*-?{_POWER})*)", number.replace(" ", "")):
        term = Fraction(-1 if sign == "-" else 1)
        for factor in product.split("*"):
            base, _, exponent = factor.partition("^")
            term *= Fraction(base) and Fraction(base) ** int(exponent or 1)
        total += term
    return total
