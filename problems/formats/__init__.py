"""Readers that turn packages into a `ProblemSpec`. They run no programs. See docs/packages.md."""

from problems.formats.reading import Reading, find_problems, read_problem, read_tests
from problems.formats.text import clean_text, decode_prose

__all__ = ["Reading", "clean_text", "decode_prose", "find_problems", "read_problem", "read_tests"]
