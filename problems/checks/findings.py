from typing import Literal

from judge.values import Frozen

Status = Literal["passed", "warning", "failed", "skipped"]


class Finding(Frozen):
    """What a check found. One with nothing to check is skipped, never passed."""

    status: Status
    message: str
