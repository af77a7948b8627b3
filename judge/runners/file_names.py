"""Explains a wrong file name from the source alone, so the explanation gives nothing hidden away."""

import re

from judge.task import Task

_DATA_FILE = re.compile(r"""["']([\w ./\\:-]{0,80}[\w-]\.(?:in|out|ans|txt|inp|dat))["']""", re.I)
_COMMENT_LINE = re.compile(r"^[ \t]*(//|# ).*$", re.M)
_LOCAL_BLOCK = re.compile(
    r"^[ \t]*#[ \t]*if(?:n?def\b| !?defined).{0,2000}?#[ \t]*(?:endif|else)", re.M | re.S
)


def explain_file_names(source: str, task: Task) -> str:
    """A sentence if the source names data files that the problem does not use; else nothing."""
    wanted = [name for name in (task.input_file, task.output_file) if name]
    named = _DATA_FILE.findall(_LOCAL_BLOCK.sub("", _COMMENT_LINE.sub("", source)))
    strays = [name for name in dict.fromkeys(named) if name.removeprefix("./") not in wanted][:3]
    reads, writes = task.input_file or "standard input", task.output_file or "standard output"
    if strays:
        return f"The source names {', '.join(strays)}, but this problem reads {reads} and writes {writes}."
    if task.input_file and task.input_file.rpartition(".")[0] not in re.findall(
        r"""["'](?:\./)?([\w+-]*)""", source
    ):
        return f"The source never names {task.input_file}, which holds the input: standard input is empty."
    return ""
