"""The built-in comparators. They hold a few chunks in memory, whatever the files contain."""

import os
from pathlib import Path

from judge.checkers.lines import compare_lines
from judge.checkers.spans import Span, common_prefix
from judge.checkers.tokens import compare_tokens, token_start_before
from judge.checkers.tolerance import Tolerance
from judge.task import Comparator


def compare(comparator: Comparator, output: Path, answer: Path) -> str | None:
    """None if the two regular files match, else one printable line about the first difference."""
    lower_case = comparator.kind != "lines" and not comparator.case_sensitive
    with output.open("rb", buffering=0) as output_file, answer.open("rb", buffering=0) as answer_file:
        found, expected = (
            Span(file.fileno(), 0, os.fstat(file.fileno()).st_size, lower_case)
            for file in (output_file, answer_file)
        )
        return _compare(comparator, found, expected)


def _compare(comparator: Comparator, output: Span, answer: Span) -> str | None:
    # Most outputs are the answer byte for byte, or up to its last newline: parse only the rest.
    same = common_prefix(output, answer)
    if same == len(output) == len(answer):
        return None
    start = token_start_before(output, same)
    if comparator.kind == "lines":
        return compare_lines(output, answer, start)
    tolerance = Tolerance(comparator.absolute, comparator.relative) if comparator.kind == "float" else None
    return compare_tokens(
        output, answer, start, space_sensitive=comparator.space_sensitive, tolerance=tolerance
    )
