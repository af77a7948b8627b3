"""The `tokens` and `float` comparators.

Tokens are compared in batches, as lists. One that fills a whole chunk stays in its file, as a span.
Where whitespace matters, each run of it is a token too.
"""

import re
from dataclasses import replace
from itertools import compress, islice
from operator import ne

from judge.checkers.difference import describe, quote
from judge.checkers.spans import Span, Text, chunk_at, common_prefix, skip
from judge.checkers.tolerance import Tolerance

_WHITESPACE = b" \t\n\r\v\f"  # as for bytes.split and for \s in a bytes pattern
_VISIBLE = bytes(byte for byte in range(256) if byte not in _WHITESPACE)
_TO_SHAPE = bytes.maketrans(_WHITESPACE + _VISIBLE, b" " * len(_WHITESPACE) + b"x" * len(_VISIBLE))
_WORD = re.compile(rb"\S+")
_WORD_OR_GAP = re.compile(rb"\S+|\s+")
_LOOK_BACK_BYTES = 1 << 16


def token_start_before(file: Span, offset: int) -> int:
    """The start of a token shortly before `offset`, or else 0."""
    window_start = max(0, offset - _LOOK_BACK_BYTES)
    gap = file[window_start:offset].translate(_TO_SHAPE).rfind(b" x")
    return 0 if gap < 0 else window_start + gap + 1


def compare_tokens(
    output: Span, answer: Span, start: int, *, space_sensitive: bool, tolerance: Tolerance | None
) -> str | None:
    """The files are known to be equal up to `start`, which is 0 or the start of a token in both."""
    found, expected = _Tokens(output, start, space_sensitive), _Tokens(answer, start, space_sensitive)
    while True:
        left, right = found.peek(), expected.peek()
        if not left or not right:
            return _describe(output, found, expected) if left or right else None
        if isinstance(left, list) and isinstance(right, list):
            count = min(len(left), len(right))
            matched = _count_matches(left[:count], right[:count], tolerance)
        else:
            count = 1
            matched = int(_matches(_first(left), _first(right), tolerance))
        found.advance(matched)
        expected.advance(matched)
        if matched < count:
            return _describe(output, found, expected)


class _Tokens:
    def __init__(self, file: Span, start: int, space_sensitive: bool) -> None:
        self._file = file
        self._space_sensitive = space_sensitive
        self._start = self._stop = start  # of the batch, in the file
        self._pending: list[bytes] | Span = []
        self._used = 0  # tokens of the batch that are no longer pending

    def peek(self) -> list[bytes] | Span:
        """The next short tokens, or one long token; an empty list only at the end."""
        while not self._pending and self._stop < len(self._file):
            self._read_batch()
        return self._pending

    def advance(self, count: int) -> None:
        if count:
            self._pending = self._pending[count:] if isinstance(self._pending, list) else []
            self._used += count

    def locate(self) -> Span | None:
        """The next token's place in the file."""
        pending = self.peek()
        if not isinstance(pending, list):
            return pending
        if not pending:
            return None
        pattern = _WORD_OR_GAP if self._space_sensitive else _WORD
        match = next(islice(pattern.finditer(self._file[self._start : self._stop]), self._used, None))
        return self._file.part(self._start + match.start(), self._start + match.end())

    def _read_batch(self) -> None:
        self._start, self._used = self._stop, 0
        chunk = chunk_at(self._file, self._start)
        ends_in_gap = chunk[-1] in _WHITESPACE
        if self._start + len(chunk) < len(self._file):  # the last run may go on in the next chunk
            chunk = chunk[: chunk.translate(_TO_SHAPE).rfind(b"x" if ends_in_gap else b" ") + 1]
        if chunk:
            self._stop = self._start + len(chunk)
            self._pending = _WORD_OR_GAP.findall(chunk) if self._space_sensitive else chunk.split()
        else:
            self._stop = skip(self._file, self._start, _WHITESPACE if ends_in_gap else _VISIBLE)
            if self._space_sensitive or not ends_in_gap:
                self._pending = self._file.part(self._start, self._stop)


def _first(tokens: list[bytes] | Span) -> Text:
    return tokens[0] if isinstance(tokens, list) else tokens


def _matches(found: Text, expected: Text, tolerance: Tolerance | None) -> bool:
    if len(found) == len(expected) == common_prefix(found, expected):
        return True
    return tolerance is not None and tolerance.accepts(found, expected)


def _count_matches(found: list[bytes], expected: list[bytes], tolerance: Tolerance | None) -> int:
    """How many pairs match before the first that does not."""
    if found == expected:
        return len(found)
    differs = list(map(ne, found, expected))
    if tolerance is None:
        return differs.index(True)
    rejected = tolerance.first_rejected(list(compress(found, differs)), list(compress(expected, differs)))
    return len(found) if rejected is None else list(compress(range(len(found)), differs))[rejected]


def _describe(output: Span, found: _Tokens, expected: _Tokens) -> str:
    left, right = found.locate(), expected.locate()
    position = common_prefix(left, right) if left and right else 0
    offset = left.start - output.start if left else len(output)
    line = output.line_at(offset + position)  # a run of whitespace may cover several lines
    return describe(line, _quote_as_written(right, position), _quote_as_written(left, position))


def _quote_as_written(token: Span | None, position: int) -> str | None:
    return quote(replace(token, lower_case=False), position) if token else None
