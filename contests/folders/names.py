"""What a file's name says: which problem it is for, and in which language."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from judge.languages.suffixes import language_of

# In order of precedence, when there are several for one problem.
SUFFIXES = (".cpp", ".cc", ".cxx", ".c", ".py", ".java", ".kt", ".rs")
USUAL_NAMES = ("solve.cpp", "main.cpp", "solution.cpp", "solve.cc", "solve.cxx", "solve.py", "main.py")
_ADDED_SUFFIXES = re.compile(r"(?:\.(?:txt|bak)|[ .])+$", re.IGNORECASE)
_COPY_MARK = re.compile(r"\s*\(\d+\)$|[ _-]+(?:copy|副本)(?: \d+)?$")
_LEADING_WORD = re.compile(r"^(?:problem|task|prob)[ _-]*(?=.)")


@dataclass(frozen=True)
class Wanted:
    """A problem for which sources are sought."""

    label: str
    names: tuple[str, ...] = ()  # as good as its label
    title: str = ""  # only ever suggests it
    source_folder: str | None = None  # Verdict's sourceDir


@dataclass(frozen=True)
class FileName:
    stem: str
    language: str | None  # None: it is no source
    is_proper: bool  # it ends in one suffix of a language that we run, in lower case

    @classmethod
    def of(cls, name: str) -> "FileName":
        plain = _ADDED_SUFFIXES.sub("", unicodedata.normalize("NFKC", name))
        language, stem = language_of(plain), plain
        while language_of(stem):  # Windows hides suffixes, so people type a second
            stem = stem.rpartition(".")[0]
        return cls(stem, language, name.removeprefix(stem) in SUFFIXES)


class Problems:
    """`others` are problems outside the contest: a file with such a name is for none of ours."""

    def __init__(self, wanted: Sequence[Wanted], others: Sequence[str] = ()) -> None:
        self.wanted = wanted
        # Later entries win, so a label always means its own problem.
        self._exact = {name: name for name in others}
        labels = {_loosely(each.label) for each in wanted}
        self._exact |= {
            name: each.label for each in wanted for name in each.names if _loosely(name) not in labels
        }
        self._exact |= {each.label: each.label for each in wanted}
        self._loose = {_loosely(each.title): each.label for each in wanted if each.title}
        self._loose |= {_loosely(name): label for name, label in self._exact.items()}
        self._loose |= {_loosely(each.label): each.label for each in wanted}
        self._loose.pop("", None)

    def named(self, name: str) -> str | None:
        return self._exact.get(name)

    def meant_by(self, name: str) -> str | None:
        plain = _COPY_MARK.sub("", unicodedata.normalize("NFKC", name).casefold())
        guesses = (self._loose.get(_loosely(each)) for each in (name, plain, _LEADING_WORD.sub("", plain)))
        return self.named(name) or next(filter(None, guesses), None)

    def mentioned_in(self, name: str) -> set[str]:
        """The problems that it means, or of which it has a word, as in "ann_B"."""
        if whole := self.meant_by(name):
            return {whole}
        return {label for word in re.split(r"[\W_]+", name) if (label := self.meant_by(word))}


def _loosely(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())
