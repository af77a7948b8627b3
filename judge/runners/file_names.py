"""Explains a wrong file name from the source alone, so the explanation gives nothing hidden away."""

import re
from collections.abc import Iterator

from judge.task import Task

_DATA_FILE = re.compile(r"""["']([\w ./\\:-]{0,80}[\w-]\.(?:in|out|ans|txt|inp|dat))["']""", re.I)
_LOCAL_BLOCK_START = re.compile(r"#\s*if(?:n?def\b| !?defined)")
_LOCAL_BLOCK_END = re.compile(r"#\s*(?:endif|else)")


def explain_file_names(source: str, task: Task) -> str:
    """A sentence if the source names data files that the problem does not use; else nothing."""
    wanted = [name for name in (task.input_file, task.output_file) if name]
    named = _DATA_FILE.findall("\n".join(_live_lines(source)))
    strays = [name for name in dict.fromkeys(named) if name.removeprefix("./") not in wanted][:3]
    reads, writes = task.input_file or "standard input", task.output_file or "standard output"
    if strays:
        return f"The source names {', '.join(strays)}, but this problem reads {reads} and writes {writes}."
    if task.input_file and task.input_file.rpartition(".")[0] not in re.findall(
        r"""["'](?:\./)?([\w+-]*)""", source
    ):
        return f"The source never names {task.input_file}, which holds the input: standard input is empty."
    return ""


def _live_lines(source: str) -> Iterator[str]:
    """Without comments, and without what `#ifdef LOCAL` and its like keep for the author's machine."""
    is_local = False
    for line in map(str.strip, source.split("\n")):
        if is_local:
            is_local = not _LOCAL_BLOCK_END.match(line)
        elif _LOCAL_BLOCK_START.match(line):
            is_local = True
        elif not line.startswith(("//", "# ")):
            yield line
