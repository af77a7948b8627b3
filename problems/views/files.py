"""Serving stored files. Whatever a user uploaded must never run as one of our pages."""

from pathlib import PurePosixPath

from django.http import FileResponse, Http404

from judge.jobs.stores import site_blobs
from judge.programs import File
from problems.presentation import image_type


def download(digest: str, name: str) -> FileResponse:
    """An <img> shows a download all the same, while a visit to it runs nothing."""
    response = FileResponse(
        site_blobs().path(digest).open("rb"),
        as_attachment=True,
        filename=PurePosixPath(name).name,
        content_type=image_type(name) or "application/octet-stream",
    )
    response["Content-Security-Policy"] = "sandbox; default-src 'none'; style-src 'unsafe-inline'"
    response["Cache-Control"] = "private"
    return response


def download_among(files: list[File], path: str) -> FileResponse:
    for file in files:
        if file.path == path:
            return download(file.digest, file.path)
    raise Http404
