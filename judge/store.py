"""Files named by their SHA-256, and results stored under the hash of their inputs."""

import hashlib
import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Protocol

from judge.errors import JudgeError

CHUNK_BYTES = 1 << 20


class BlobStore(Protocol):
    def put(self, content: bytes | Iterable[bytes]) -> str:
        """Store the content, whole or not at all, and return its digest."""

    def path(self, digest: str) -> Path:
        """A local, read-only file with that content."""


class ResultStore(Protocol):
    def get(self, key: str) -> Any | None: ...

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        """Those that are stored, by key, in one look-up."""

    def put(self, key: str, result: Any) -> None: ...


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK_BYTES):
        yield chunk


def key_of(*inputs: Any) -> str:
    """The hash of JSON values, as a key for whatever is made from them."""
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


class FolderBlobs:
    """`durable` flushes each new file to disk, for content that exists nowhere else."""

    def __init__(self, root: Path, *, durable: bool = False) -> None:
        self._root = root
        self._durable = durable

    @cached_property
    def _folder(self) -> Path:
        # Without the jail a program can stat any path that it can guess, and so learn whether a guessed
        # answer is stored. It cannot list folders, so one random folder name hides all the others.
        if not self._root.exists():
            self._root.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft = Path(tempfile.mkdtemp(dir=self._root.parent))
            (draft / f"store-{secrets.token_hex(16)}").mkdir()
            try:
                draft.rename(self._root)
            except OSError:  # another process was first
                shutil.rmtree(draft)
        folder = min(self._root.glob("store-*"), default=None)
        if folder is None:
            folder = self._root / f"store-{secrets.token_hex(16)}"
            folder.mkdir()
        return folder

    def put(self, content: bytes | Iterable[bytes]) -> str:
        digest = hashlib.sha256()
        descriptor, draft = tempfile.mkstemp(dir=self._folder, prefix="draft-")
        try:
            with os.fdopen(descriptor, "wb") as file:
                for chunk in [content] if isinstance(content, bytes) else content:
                    digest.update(chunk)
                    file.write(chunk)
                target = self._place(digest.hexdigest())
                if not target.exists() or target.stat().st_size != file.tell():
                    file.flush()
                    os.fchmod(descriptor, 0o444)  # sandboxed programs, under other uids, get hard links
                    if self._durable:
                        os.fsync(descriptor)
                    target.parent.mkdir(exist_ok=True)
                    Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
        return digest.hexdigest()

    def path(self, digest: str) -> Path:
        path = self._place(digest)
        if not path.exists():
            raise JudgeError(f"the stored file {digest} is missing")
        return path

    def _place(self, digest: str) -> Path:
        return self._folder / digest[:2] / digest


class FolderResults:
    def __init__(self, root: Path) -> None:
        self._root = root

    def get(self, key: str) -> Any | None:
        try:
            return json.loads((self._root / key).read_bytes())
        except (FileNotFoundError, ValueError):  # a damaged result is computed again
            return None

    def get_many(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: result for key in keys if (result := self.get(key)) is not None}

    def put(self, key: str, result: Any) -> None:
        self._root.mkdir(parents=True, exist_ok=True, mode=0o700)
        with tempfile.NamedTemporaryFile("w", dir=self._root, delete=False) as draft:
            json.dump(result, draft)
        Path(draft.name).replace(self._root / key)
