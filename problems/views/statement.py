import re

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import render

from judge.jobs.stores import site_blobs
from problems.forms.statement import (
    AttachmentsEditor,
    ImagesEditor,
    StatementEditor,
    TutorialEditor,
    statement_in,
)
from problems.presentation import image_type, present, render_with_images
from problems.views.files import download_among
from problems.views.workshop import Workshop, workshop_page


@workshop_page
def statement(shop: Workshop, part: str = "statement") -> HttpResponse:
    request, spec = shop.request, shop.spec
    language = request.GET.get("language", spec.statement.language)
    if not re.fullmatch(r"[\w-]{0,40}", language):
        raise Http404
    editor = (TutorialEditor if part == "tutorial" else StatementEditor)(request, spec, language)
    current, text = statement_in(spec, language), (editor.form["text"].value() or "").replace("\r\n", "\n")

    def address_of(path: str) -> str:
        return shop.url("file", path)

    if part == "tutorial":
        preview: dict[str, object] = {"tutorial": render_with_images(text, current, address_of)}
    else:
        preview = {"shown": present(spec, site_blobs(), address_of, current.replace(text=text))}
    if "HX-Request" in request.headers:  # the text as it is being typed; nothing is saved
        return render(request, "problems/statement.html#preview", preview)
    others = ImagesEditor(request, spec, language), AttachmentsEditor(request, spec)
    images = [file for file in current.files if image_type(file.path)]
    return shop.page(
        "statement.html", editor, *others, editor=editor, language=language, images=images, **preview
    )


@workshop_page
def statement_file(shop: Workshop, path: str) -> FileResponse:
    images = (file for each in shop.spec.statements for file in each.files)
    return download_among([*shop.spec.attachments, *images], path)
