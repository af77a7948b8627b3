"""The size and shape of an input, measured without knowing its format."""

import hashlib
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from judge.steps import Context
from judge.store import chunks, key_of
from judge.values import Frozen
from problems.crew import Crew
from problems.running import Bench
from problems.spec import ProblemSpec

_VERSION = 1
_WINDOW_BYTES = 1 << 15  # of each of three parts of a large input
_INTEGER = re.compile(rb"-?\d{1,30}")
_HEADER_TOKENS = 6  # a longer line is data, and not the sizes of data
_FEW_ITEMS = 50  # statistics say nothing about fewer
_ALIKE = 0.1


class Shape(Frozen):
    size: int  # bytes
    tokens: int
    lines: int
    words_digest: str  # the same for inputs that differ only in white space
    first_line: tuple[int, ...]  # its integers
    # A selection of the integers on the other short lines near the start: the sizes of cases are among them.
    later_lines: tuple[int, ...]
    longest_token: int  # near the start, the middle or the end; the whole size if one token fills a part
    texture: tuple[float, ...]  # shares from 0 to 1; empty for a short input

    def resembles(self, other: "Shape") -> bool:
        """As two draws from one random distribution do."""
        if not self.texture or not other.texture:
            return self.words_digest == other.words_digest
        counts = zip(
            (self.size, self.tokens, self.lines), (other.size, other.tokens, other.lines), strict=True
        )
        return all(abs(one - two) <= 2 * _ALIKE * max(one, two) for one, two in counts) and all(
            abs(one - two) <= _ALIKE for one, two in zip(self.texture, other.texture, strict=True)
        )


def shapes_of(spec: ProblemSpec, context: Context) -> dict[str, Shape]:
    """By the name of each test that has an input."""
    keys = {test.name: key_of("shape", _VERSION, test.input) for test in spec.tests if test.input}
    files = {keys[test.name]: test.input for test in spec.tests if test.input}
    found = Crew(context, Bench(context.engine)).work_through(
        "measuring inputs",
        files,
        lambda digest: measure(context.blobs.path(digest)).model_dump(mode="json"),
    )
    return {name: Shape.model_validate(found[key]) for name, key in keys.items()}


def inputs_of(spec: ProblemSpec) -> list[tuple[str, str | None]]:
    return [(test.name, test.input) for test in spec.tests]


def lacks_inputs(spec: ProblemSpec) -> str | None:
    return None if any(test.input for test in spec.tests) else "Add or generate tests."


def measure(file: Path) -> Shape:
    size, tokens, lines, digest, is_in_token = file.stat().st_size, 0, 0, hashlib.sha256(), False
    with file.open("rb") as stream:
        for chunk in chunks(stream):
            words, goes_on = chunk.split(), is_in_token and not chunk[:1].isspace()
            digest.update(b" " * bool(words and not goes_on) + b" ".join(words))
            tokens, lines = tokens + len(words) - goes_on, lines + chunk.count(b"\n")
            is_in_token = not chunk[-1:].isspace()
        windows = []
        is_small = size <= 3 * _WINDOW_BYTES
        for start in (0,) if is_small else (0, size // 2, size - _WINDOW_BYTES):
            stream.seek(start)
            windows.append(stream.read(size if is_small else _WINDOW_BYTES))
    head = windows[0].strip().splitlines()
    first, *later = [_header(line) for line in (head if is_small else head[:-1])] or [[]]
    longest = max((len(word) for window in windows for word in window.split()), default=0)
    return Shape(
        size=size,
        tokens=tokens,
        lines=lines,
        words_digest=digest.hexdigest(),
        first_line=tuple(first),
        later_lines=_summary([number for line in later for number in line]),
        longest_token=size if not is_small and longest > _WINDOW_BYTES // 2 else longest,
        texture=_texture(b" ".join(windows)),
    )


def _header(line: bytes) -> list[int]:
    words = line.split(maxsplit=_HEADER_TOKENS)
    return [int(word) for word in words if _INTEGER.fullmatch(word)] if len(words) <= _HEADER_TOKENS else []


def _summary(numbers: list[int]) -> tuple[int, ...]:
    """The least and the greatest of those that share their length and their first digit."""
    buckets: dict[tuple[int, str], list[int]] = {}
    for number in numbers:
        if number > 0:
            buckets.setdefault((len(str(number)), str(number)[0]), []).append(number)
    return tuple(sorted({pick(bucket) for bucket in buckets.values() for pick in (min, max)}))


def _texture(sample: bytes) -> tuple[float, ...]:
    words = sample.split()
    items: Sequence[int]
    if len(words) >= _FEW_ITEMS:
        items = [int(word) if _INTEGER.fullmatch(word) else zlib.crc32(word) for word in words]
    elif len(sample) >= 20 * _FEW_ITEMS:
        items = sample  # a few long strings: their characters
    else:
        return ()
    counts, span = Counter(items), max(items) - min(items) or 1
    shares = [len(counts) / len(items), counts.most_common(1)[0][1] / len(items)]
    shares.append((sum(items) - min(items) * len(items)) / (span * len(items)))
    shares.append(min(1.0, len(zlib.compress(sample, 1)) / len(sample)))
    for stride in (1, 2, 3):  # rows of two or three numbers have their order down the columns
        pairs = [pair for start in range(stride) for pair in pairwise(items[start::stride])]
        shares.append(sum(one < two for one, two in pairs) / len(pairs))
        shares.append(sum(one == two for one, two in pairs) / len(pairs))
        shares.append(sum(abs(one - two) for one, two in pairs) / (span * len(pairs)))
    return tuple(round(share, 3) for share in shares)
