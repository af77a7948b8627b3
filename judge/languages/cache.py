"""Builds, cached by their sources and their toolchain. They stay on this host. Failures are not kept."""

from dataclasses import dataclass
from pathlib import Path

from judge.folders import made_once
from judge.languages.base import Language
from judge.languages.sources import Source
from judge.languages.workshop import Workshop
from judge.programs import Program
from judge.store import BlobStore, key_of

_RECIPES_VERSION = 1  # raise it when a language's `build` would make something else of the same source


@dataclass(frozen=True)
class Executable:
    language: Language
    folder: Path
    entry: str


def build(
    program: Program, language: Language, blobs: BlobStore, builds: Path, workshop: Workshop
) -> Executable:
    def make(folder: Path) -> None:
        sources = [Source(file.path, blobs.path(file.digest).read_bytes()) for file in program.files]
        (folder / "files").mkdir()
        (folder / "entry").write_text(language.build(sources, folder / "files", workshop), encoding="utf-8")

    key = key_of(
        _RECIPES_VERSION, language.toolchain.version, language.flags, program.model_dump(mode="json")
    )
    folder = made_once(builds / key, make)
    return Executable(language, folder / "files", (folder / "entry").read_text(encoding="utf-8"))
