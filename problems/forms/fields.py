from typing import Any

from django import forms


class CodeField(forms.CharField):
    """Text in which every blank matters. Browsers send its line ends as CRLF."""

    def __init__(self, *, rows: int = 14, **kwargs: Any) -> None:
        attributes = {"class": "code", "rows": rows, "spellcheck": "false", "autocapitalize": "off"}
        super().__init__(strip=False, widget=forms.Textarea(attributes), **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")
