from enum import StrEnum


class Theme(StrEnum):
    """Of a transcript. It stands apart so that a command can offer it without loading Django."""

    IOI = "ioi"
    JOI = "joi"
    PLAIN = "plain"
