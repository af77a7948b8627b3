import re
import shlex
from fractions import Fraction
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from pydantic import TypeAdapter, ValidationError

from judge.jobs.stores import site_blobs
from judge.programs import File
from judge.values import Points, exact, explain, plain_number
from problems.formats import clean_text

_POINTS: TypeAdapter[Fraction] = TypeAdapter(Points)
_MAX_EDITABLE_BYTES = 64 * 1024


class CodeField(forms.CharField):
    """Text in which every blank matters. Browsers send its line ends as CRLF."""

    def __init__(self, *, rows: int = 14, **kwargs: Any) -> None:
        attributes = {"class": "code", "rows": rows, "spellcheck": "false", "autocapitalize": "off"}
        super().__init__(strip=False, widget=forms.Textarea(attributes), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PointsField(forms.CharField):
    """An exact number, such as 12.5 or 100/3."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(widget=forms.TextInput({"inputmode": "decimal", "size": 5}), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, Fraction) and exact(float(value)) == value:
            return plain_number(value)
        return value

    def clean(self, value: Any) -> Fraction | None:
        text = super().clean(value)
        try:
            return _POINTS.validate_python(text) if text else None
        except ValidationError as error:
            raise forms.ValidationError(explain(error)) from None


class ArgumentsField(forms.CharField):
    """Words, quoted as in a shell. No shell ever sees them."""

    def __init__(self, placeholder: StrOrPromise = "", **kwargs: Any) -> None:
        widget = forms.TextInput({"class": "code", "spellcheck": "false", "placeholder": placeholder})
        super().__init__(required=False, widget=widget, **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return shlex.join(value) if isinstance(value, tuple | list) else value

    def clean(self, value: Any) -> tuple[str, ...]:
        try:
            return tuple(shlex.split(super().clean(value)))
        except ValueError:
            raise forms.ValidationError(_("A quotation mark is not closed.")) from None


class _ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = _ManyFilesInput

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        if not data and self.required:
            raise forms.ValidationError(_("Choose at least one file."))
        return [super(FilesField, self).clean(each) for each in data or ()]


class FilesForm(forms.Form):
    uploads = FilesField(label=gettext_lazy("Files"), required=False)
    remove = forms.CharField(required=False, strip=False)


def stored(upload: UploadedFile) -> File:
    return File(path=upload.name or "file", digest=site_blobs().put(upload.chunks()))


def stored_test_text(text: str) -> str:
    """Typed test data gets the line ends that a strict validator wants."""
    return site_blobs().put(clean_text(text.encode()))


def editable_text(digest: str | None) -> str | None:
    """None if the file is too large for a form, or a form would not give it back unchanged."""
    if digest is None:
        return ""
    with site_blobs().path(digest).open("rb") as file:
        content = file.read(_MAX_EDITABLE_BYTES + 1)
    text = content.decode(errors="replace")
    return None if len(content) > _MAX_EDITABLE_BYTES or re.search("[\0\r\ufffd]", text) else text
