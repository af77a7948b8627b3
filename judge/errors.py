"""The two ways in which work can fail. Which one it is decides who is told, and the exit code."""


class InputError(Exception):
    """What a user gave us is wrong. The message names the file and the cause."""


class JudgeError(Exception):
    """We failed: no sandbox, a missing compiler, a broken checker. It never costs a contestant."""


class Interrupted(BaseException):
    """The engine was closed under a thread that used it. Like Ctrl-C, its usual cause, it is no result."""
