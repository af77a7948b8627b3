from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from judge.errors import InputError
from judge.programs import File
from problems.forms.editors import FormEditor, Values
from problems.forms.fields import CodeField, FilesForm, stored
from problems.presentation import IMAGE_TYPES, image_type
from problems.spec import ProblemSpec, Statement

_MAX_CHARACTERS = 200_000


def statement_in(spec: ProblemSpec, language: str) -> Statement:
    return next((each for each in spec.statements if each.language == language), Statement(language=language))


def with_statement(spec: ProblemSpec, statement: Statement) -> ProblemSpec:
    by_language = {each.language: each for each in (*spec.statements, statement)}
    return spec.replace(statements=list(by_language.values()))


def _merged(files: tuple[File, ...], new: list[File], removed: str) -> list[File]:
    return [file for path, file in {file.path: file for file in (*files, *new)}.items() if path != removed]


class _OfLanguage(FormEditor):
    def __init__(self, request: HttpRequest, spec: ProblemSpec, language: str) -> None:
        self.language = language
        super().__init__(request, spec)


class StatementEditor(_OfLanguage):
    name = "statement"

    class form_class(forms.Form):
        text = CodeField(label=_("Statement"), rows=30, required=False, max_length=_MAX_CHARACTERS)

    def shown(self, spec: ProblemSpec) -> Values:
        return {"text": statement_in(spec, self.language).text}

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        return with_statement(spec, statement_in(spec, self.language).replace(text=self.values["text"]))


class TutorialEditor(_OfLanguage):
    name = "tutorial"

    class form_class(forms.Form):
        text = CodeField(label=_("Tutorial"), rows=30, required=False, max_length=_MAX_CHARACTERS)

    def shown(self, spec: ProblemSpec) -> Values:
        return {"text": statement_in(spec, self.language).tutorial}

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        return with_statement(spec, statement_in(spec, self.language).replace(tutorial=self.values["text"]))


class ImagesEditor(_OfLanguage):
    name, form_class = "images", FilesForm

    def prepare(self) -> None:
        for upload in self.values["uploads"]:
            if not image_type(upload.name):
                raise InputError(f"{upload.name}: {_('an image must be one of')} {', '.join(IMAGE_TYPES)}")
        self._new = [stored(upload) for upload in self.values["uploads"]]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        statement = statement_in(spec, self.language)
        return with_statement(
            spec, statement.replace(files=_merged(statement.files, self._new, self.values["remove"]))
        )


class AttachmentsEditor(FormEditor):
    name, form_class = "attachments", FilesForm

    def prepare(self) -> None:
        self._new = [stored(upload) for upload in self.values["uploads"]]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        return spec.replace(attachments=_merged(spec.attachments, self._new, self.values["remove"]))
