"""Finding which loose files are inputs, which are answers, and which belong together."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from problems.formats.package import is_hidden

Side = Literal["input", "answer"]

_WORDS: dict[str, Side] = {
    **dict.fromkeys(("in", "inp", "input", "inputs"), "input"),
    **dict.fromkeys(("out", "output", "outputs", "ans", "answer", "answers", "expected"), "answer"),
}
# These mean an answer only at the end of a name: a1.in and ok.txt are not answers.
_SUFFIXES: dict[str, Side] = {**_WORDS, "a": "answer", "ok": "answer", "sol": "answer"}
_WORD = re.compile(rf"(?<![a-z])({'|'.join(_WORDS)})(?![a-z])", re.IGNORECASE | re.ASCII)
_NEUTRAL_SUFFIX = re.compile(r"\.(txt|dat)$", re.IGNORECASE)


@dataclass(frozen=True)
class LooseFile:
    path: str
    side: Side | None  # None: its name does not say, as with the "01" beside "01.a"
    folder: str  # without the folders that only say a side
    stem: str  # the name without a suffix that says a side

    @property
    def core(self) -> str:
        """The stem without any word that says a side: "1" for input1.txt."""
        return _WORD.sub("", self.stem).strip("._- ")

    @property
    def test_name(self) -> str:
        named_by_suffix = self.path.rpartition(".")[2].lower() in _SUFFIXES
        stem = self.stem if named_by_suffix else self.core
        return f"{self.folder}/{stem}".strip("/") or "1"


@dataclass
class Match:
    """More than one file on a side is an ambiguity, unless they are copies."""

    inputs: list[LooseFile] = field(default_factory=list)
    answers: list[LooseFile] = field(default_factory=list)


def classify(path: str) -> LooseFile | None:
    """None for a file that cannot be test data, such as a source or a picture."""
    *folders, name = path.split("/")
    name = _NEUTRAL_SUFFIX.sub("", name)
    stem, dot, suffix = name.rpartition(".")
    side = _SUFFIXES.get(suffix.lower()) if dot else None
    if side is None:
        if dot and name == path.rpartition("/")[2] and not suffix[:1].isdigit():
            return None
        stem = name
        # The deepest folder decides; failing that, the last word of the name.
        words = [*_WORD.findall(name), *(folder for folder in folders if folder.lower() in _WORDS)]
        side = _WORDS[words[-1].lower()] if words else None
    if is_hidden(path):
        return None
    return LooseFile(path, side, "/".join(folder for folder in folders if folder.lower() not in _WORDS), stem)


def match_up(paths: Iterable[str]) -> tuple[list[Match], list[LooseFile]]:
    """The matches, and the files without a partner. Exact names pair first, so A.in and a.in stay apart."""
    keys: tuple[Callable[[LooseFile], tuple[str, str]], ...] = (
        lambda file: (file.folder, file.stem),
        lambda file: (file.folder.casefold(), file.stem.casefold()),
        lambda file: (file.folder.casefold(), file.core.casefold()),
    )
    single = [file for path in paths if (file := classify(path))]
    matches = []
    for key in keys:
        alike = defaultdict(list)
        for file in single:
            alike[key(file)].append(file)
        single = []
        for files in alike.values():
            answers = [file for file in files if file.side == "answer"]
            inputs = [file for file in files if file.side == "input"]
            inputs = inputs or [file for file in files if file.side is None]
            if inputs and answers:
                matches.append(Match(inputs, answers))
            else:
                single += files
    return matches, single
