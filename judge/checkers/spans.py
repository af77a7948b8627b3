"""Stretches of a file that can be sliced like bytes, but are read only a chunk at a time."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace

from judge.errors import JudgeError

CHUNK_BYTES = 1 << 16  # a chunk and the list of its tokens stay in the processor's cache


@dataclass(frozen=True)
class Span:
    """Uses pread, not mmap: mapped pages would count as the worker's memory."""

    descriptor: int
    start: int
    stop: int
    lower_case: bool = False

    def __len__(self) -> int:
        return self.stop - self.start

    def __getitem__(self, where: slice) -> bytes:
        start, stop, _ = where.indices(len(self))
        size = max(0, stop - start)
        data = os.pread(self.descriptor, size, self.start + start)
        if len(data) != size:
            raise JudgeError("a file shrank while it was being compared")
        return data.lower() if self.lower_case else data

    def part(self, start: int, stop: int) -> "Span":
        return replace(self, start=self.start + start, stop=self.start + stop)

    def line_at(self, offset: int) -> int:
        return 1 + sum(chunk.count(b"\n") for chunk in chunks(self.part(0, offset)))


Text = bytes | Span


def chunk_at(text: Text, offset: int) -> bytes:
    return text[offset : offset + CHUNK_BYTES]


def chunks(text: Text, start: int = 0) -> Iterator[bytes]:
    return (chunk_at(text, offset) for offset in range(start, len(text), CHUNK_BYTES))


def skip(text: Text, offset: int, members: bytes) -> int:
    """Where the run of `members` that begins at `offset` ends."""
    for chunk in chunks(text, offset):
        if others := chunk.translate(None, members):
            return offset + chunk.index(others[0])
        offset += len(chunk)
    return offset


def common_prefix(first: Text, second: Text) -> int:
    length = 0
    for left, right in zip(chunks(first), chunks(second), strict=False):
        size = min(len(left), len(right))
        left, right = left[:size], right[:size]
        if left != right:
            differing_bits = int.from_bytes(left) ^ int.from_bytes(right)
            return length + size - (differing_bits.bit_length() + 7) // 8
        length += size
    return length
