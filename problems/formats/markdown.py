"""The pictures of a Markdown statement."""

import posixpath
from urllib.parse import unquote

from markdown_it import MarkdownIt

from judge.programs import File
from problems.formats.intake import Intake
from problems.formats.package import some_of

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".gif", ".webp")


def read_markdown(intake: Intake, path: str) -> tuple[str, tuple[File, ...]]:
    """The text, and only the images that it shows: a statement's files are public, its neighbours not."""
    text = intake.prose(path)
    files: dict[str, File] = {}
    missing = []
    for written in _image_names(text):
        origin = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
        if origin not in intake.package or not origin.lower().endswith(IMAGE_SUFFIXES):
            missing.append(written)
            continue
        name = posixpath.normpath(written)
        if name.startswith("../"):
            name = origin
        if name != written:  # the renderer looks an image up by exactly the name in the text
            text = text.replace(f"]({written}", f"]({name}")
        files[name] = intake.store_as(origin, name)
    if missing:
        intake.note(f"{path}: shows images that the package does not hold: {some_of(missing)}.")
    return text, tuple(files.values())


def _image_names(text: str) -> list[str]:
    tokens = [child for token in MarkdownIt().parse(text) for child in token.children or ()]
    names = (unquote(str(token.attrs["src"])) for token in tokens if token.type == "image")
    return [name for name in dict.fromkeys(names) if not name.startswith("data:")]
