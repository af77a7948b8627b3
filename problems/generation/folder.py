"""Writes a generation into an AutoCode package: all of it or nothing, and only what generation owns."""

import filecmp
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from judge.errors import InputError
from judge.store import BlobStore
from problems.formats import decode_prose
from problems.formats.autocode.manifest import MANIFESTS
from problems.formats.autocode.testset import RUNTIME, TEST_LIST
from problems.generation.commands import TYPE_NUMBERS
from problems.generation.keys import is_owned
from problems.generation.result import identity
from problems.spec import ProblemSpec, TestSpec

Document = dict[str, Any]
Change = Path | bytes | None  # a file to copy, new content, or removal

_OUR_KEYS = ("command", "case", "filler", "input_key", "answer_key")


class Folder:
    """A package as it was when generation began."""

    def __init__(self, root: Path) -> None:
        self.root = root
        found = [path for path in MANIFESTS if (root / path).is_file()]
        if not found:
            raise InputError(f"{root}: is not a folder with an autocode.json; `autocode new` makes one")
        self._manifests = found
        self._seen = self._documents()

    def require_unedited(self, spec: ProblemSpec, blobs: BlobStore) -> None:
        """Generating would lose an edit to a generated input."""
        entries = self._entries()
        for test in spec.tests:
            signature = entries.get(test.name, {}).get("signature")
            if test.recipe and test.input and signature and signature != _signature(blobs, test.input):
                raise InputError(
                    f"{self.root}/tests/{test.name}.in: was edited after it was generated. Delete it, or "
                    f'keep it by removing its "command" from {TEST_LIST}'
                )

    def write(self, before: ProblemSpec, after: ProblemSpec, blobs: BlobStore) -> list[str]:
        """Returns the paths that have changed."""
        if self._documents() != self._seen:
            raise InputError(f"{self.root}: its settings changed during generation; nothing was written")
        old, entries = {test.name: test for test in before.tests}, self._entries()
        suffix = "." + self._list().get("answer_ext", ".ans").removeprefix(".")
        changes: dict[str, Change] = {}
        for test in filter(is_owned, before.tests):
            changes |= dict.fromkeys(self._paths(test.name, entries, suffix))
        listed = []
        for index, test in enumerate(after.tests, 1):
            known = {} if is_owned(test) else entries
            paths, earlier = self._paths(test.name, known, suffix), old.get(test.name)
            for path, part in zip(paths, ("input", "answer"), strict=True):
                digest, had = getattr(test, part), getattr(earlier, part, None)
                if is_owned(test) or digest != had:
                    self._require_free(path, is_ours=path in changes or had is not None)
                    changes[path] = blobs.path(digest)
            if test.recipe or test.answer_key or test.name in entries:
                inherited = known.get(test.name, {})
                listed.append(_entry(inherited, index, test, paths, after, blobs))

        record = after.generation and after.generation.model_dump(mode="json", exclude_defaults=True)
        header = {"version": 1, "answer_ext": suffix, "limit_strategy_types": ["3", "4"]}
        changes[TEST_LIST] = _dumps(header | self._list() | {"tests": listed, "generation": record})
        manifest = self._load(self._manifests[0])
        if (renamed := _with_test_names(manifest, before, after)) != manifest:
            changes |= dict.fromkeys(self._manifests, _dumps(renamed))
        changes = {path: change for path, change in changes.items() if _differs(self.root / path, change)}
        _swap_in(self.root, changes)
        return sorted(changes)

    def _documents(self) -> dict[str, bytes]:
        paths = (*self._manifests, TEST_LIST, RUNTIME)
        return {path: (self.root / path).read_bytes() for path in paths if (self.root / path).is_file()}

    def _load(self, path: str) -> Document:
        """The reader has already refused a broken one."""
        return dict(json.loads(decode_prose(self._seen[path]))) if path in self._seen else {}

    def _list(self) -> Document:
        return self._load(TEST_LIST) or self._load(RUNTIME).get("test_manifest") or {}

    def _entries(self) -> dict[str, Document]:
        return {entry["in_file"][: -len(".in")]: entry for entry in self._list().get("tests", [])}

    def _paths(self, name: str, entries: Mapping[str, Document], suffix: str) -> tuple[str, str]:
        entry = entries.get(name, {})
        present = (
            name + each for each in (suffix, ".ans", ".out") if (self.root / "tests" / (name + each)).exists()
        )
        answer = entry.get("ans_file") or next(present, name + suffix)
        return f"tests/{entry.get('in_file', f'{name}.in')}", f"tests/{answer}"

    def _require_free(self, path: str, *, is_ours: bool) -> None:
        file = self.root / path
        if not file.parent.resolve().is_relative_to(self.root.resolve()):
            raise InputError(f"{file}: lies outside the package; nothing was written")
        if file.is_dir() or (os.path.lexists(file) and not is_ours):
            raise InputError(f"{file}: is in the way of a generated test; nothing was written")


def _entry(
    inherited: Document,
    index: int,
    test: TestSpec,
    paths: tuple[str, str],
    spec: ProblemSpec,
    blobs: BlobStore,
) -> Document:
    case = next((each for each in spec.case_plan if each.name == test.case), None)
    ours = {
        "index": index,
        "in_file": paths[0].removeprefix("tests/"),
        "ans_file": paths[1].removeprefix("tests/") if is_owned(test) else None,
        "type_param": test.type and TYPE_NUMBERS[test.type],
        "signature": test.recipe and test.input and _signature(blobs, test.input),
        "group": case and case.group,
        "purpose": test.description,
        "command": test.recipe and [test.recipe.generator, *test.recipe.args],
        **test.model_dump(include=set(_OUR_KEYS)),
    }
    return inherited | {key: value for key, value in ours.items() if value}


def _with_test_names(manifest: Document, before: ProblemSpec, after: ProblemSpec) -> Document:
    """Samples, points and subtasks follow a test that is renumbered. They may name one before it is made."""
    successors = {identity(test): test.name for test in after.tests if is_owned(test)}
    moves = {test.name: successors.get(identity(test)) for test in before.tests if is_owned(test)}
    names, earlier = {test.name for test in after.tests}, {test.name for test in before.tests}

    def moved(name: object) -> str | None:
        new = moves.get(str(name), str(name))
        return new if new in names else None

    manifest = dict(manifest)
    if "samples" in manifest:
        manifest["samples"] = [new for name in manifest["samples"] if (new := moved(name))]
    if "test_points" in manifest:
        manifest["test_points"] = {
            new: worth for name, worth in manifest["test_points"].items() if (new := moved(name))
        }
    if manifest.get("subtasks"):
        placed = {name for group in after.scoring.groups for name in group.tests}
        foreseen = names - earlier - placed
        subtasks = []
        for subtask, group in zip(manifest["subtasks"], after.scoring.groups, strict=True):
            stated = [str(name) for name in subtask.get("tests", [])]
            members = [*group.tests, *(name for name in stated if name in foreseen)]
            subtasks.append(subtask if set(members) == set(stated) else subtask | {"tests": members})
        manifest["subtasks"] = subtasks
    return manifest


def _signature(blobs: BlobStore, digest: str) -> str:
    with blobs.path(digest).open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def _dumps(document: Document) -> bytes:
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode()


def _differs(file: Path, change: Change) -> bool:
    if change is None or not file.is_file():
        return change is not None or file.is_file()
    if isinstance(change, bytes):
        return file.read_bytes() != change
    return not filecmp.cmp(file, change, shallow=False)


def _swap_in(root: Path, changes: Mapping[str, Change]) -> None:
    """All is written aside first, so a full disk changes nothing. The rest is renames, which we can undo."""
    staging = Path(tempfile.mkdtemp(dir=root, prefix=".autocode-staging-"))
    done: list[tuple[Path, Path]] = []
    try:
        for index, change in enumerate(changes.values()):
            if isinstance(change, Path):
                shutil.copyfile(change, staging / f"new-{index}")
            elif change is not None:
                (staging / f"new-{index}").write_bytes(change)
        for index, (path, change) in enumerate(changes.items()):
            target = root / path
            target.parent.mkdir(parents=True, exist_ok=True)
            moves = [(target, staging / f"old-{index}")] if os.path.lexists(target) else []
            for move in moves + ([] if change is None else [(staging / f"new-{index}", target)]):
                done.append(move)
                move[0].rename(move[1])
    except BaseException:
        for source, target in reversed(done):
            if os.path.lexists(target) and not os.path.lexists(source):
                target.rename(source)
        shutil.rmtree(staging)  # not if undoing fails: it then holds the earlier files
        raise
    shutil.rmtree(staging)
