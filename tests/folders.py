"""Folders of contestants, and zips of them."""

import io
import json
import zipfile


def as_bytes(content):
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(as_bytes(content))
    return folder


class _Legacy(zipfile.ZipInfo):
    """As Chinese Windows writes a name: in GBK, and with no flag to say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode("gbk"), self.flag_bits


def zipped(files, *, gbk=False):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, content in files.items():
            archive.writestr((_Legacy if gbk else zipfile.ZipInfo)(path), as_bytes(content))
    return stream.getvalue()
