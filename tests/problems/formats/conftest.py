import itertools
import json
import stat
import zipfile
from pathlib import PurePosixPath

import pytest

from judge.errors import InputError
from judge.store import FolderBlobs
from problems.formats import read_problem


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1)
    return content.encode() if isinstance(content, str) else content


class Packages:
    """Writes packages and reads them. A file is text, bytes, a dict (JSON), a path (a link) or None."""

    def __init__(self, root, zipped):
        self._root = root
        self._zipped = zipped
        self._numbers = itertools.count()
        self.blobs = FolderBlobs(root / "blobs")

    def folder(self, files, name="demo"):
        folder = self._root / str(next(self._numbers)) / name
        folder.mkdir(parents=True)
        for path, content in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, PurePosixPath):
                (folder / path).symlink_to(content)
            elif content is not None:
                (folder / path).write_bytes(as_bytes(content))
        return folder

    def zip(self, files, name="demo", compression=zipfile.ZIP_DEFLATED):
        target = self.folder({}) / f"{name}.zip"
        with zipfile.ZipFile(target, "w") as archive:
            for path, content in files.items():
                member = zipfile.ZipInfo(path)
                if isinstance(content, PurePosixPath):
                    member.external_attr = (stat.S_IFLNK | 0o777) << 16
                    content = str(content)
                if content is not None:
                    archive.writestr(member, as_bytes(content), compression)
        return target

    def read(self, source):
        if isinstance(source, dict):
            source = self.zip(source) if self._zipped else self.folder(source)
        return read_problem(source, self.blobs)

    def refusal(self, source):
        with pytest.raises(InputError) as caught:
            self.read(source)
        return str(caught.value)

    def content(self, digest):
        return self.blobs.path(digest).read_bytes()

    def contents(self, tests):
        return [(test.name, self.content(test.input), self.content(test.answer)) for test in tests]


@pytest.fixture
def packages(tmp_path):
    return Packages(tmp_path, zipped=False)


@pytest.fixture(params=["folder", "zip"])
def either(request, tmp_path):
    """For what must hold of folders and of zips alike."""
    return Packages(tmp_path, zipped=request.param == "zip")
