"""An editor is a form over one part of a spec.

It remembers what it showed. If somebody else has changed that part since, saving is a conflict: the
typed text stays in the form, with the changes that it would make, and saving again is a choice.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from django import forms
from django.http import HttpRequest
from django.utils.text import capfirst
from pydantic import ValidationError

from judge.errors import InputError
from judge.jobs.stores import site_blobs
from judge.store import key_of
from judge.values import explain
from problems.models import Problem
from problems.revision_diff import Difference, differences
from problems.services.drafts import edit
from problems.spec import ProblemSpec

Values = dict[str, Any]


class _ConflictError(Exception):
    def __init__(self, theirs: ProblemSpec, ours: ProblemSpec) -> None:
        self.theirs, self.ours = theirs, ours


class Editor(ABC):
    name: ClassVar[str]  # tells the editors of one page apart
    form: Any

    def __init__(self, request: HttpRequest, spec: ProblemSpec) -> None:
        self.spec = spec
        self.is_bound = request.POST.get("editor") == self.name
        self.data = request.POST if self.is_bound else None
        self.files = request.FILES if self.is_bound else None
        self.base = request.POST.get("base", "") if self.is_bound else self._key(spec)
        self.error = ""
        self.conflict: list[Difference] = []
        self.notes: list[str] = []  # for the message after a save
        self.next_url = request.get_full_path()

    @abstractmethod
    def shown(self, spec: ProblemSpec) -> object:
        """What the form shows of the spec. Nothing, if it only adds."""

    def prepare(self) -> None:  # noqa: B027
        """Store files here: `apply` runs under the database's write lock."""

    @abstractmethod
    def apply(self, spec: ProblemSpec) -> ProblemSpec: ...

    def save(self, problem: Problem) -> bool:
        if not self.form.is_valid():
            return False
        try:
            self.prepare()
            edit(problem, self._change)
        except _ConflictError as conflict:
            self.conflict = differences(conflict.theirs, conflict.ours, site_blobs())
            self.base = self._key(conflict.theirs)
        except (InputError, ValidationError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else str(error)
            self.error = f"{capfirst(cause).rstrip('.')}." if cause.partition(" ")[0].isalpha() else cause
        else:
            return True
        return False

    def _change(self, spec: ProblemSpec) -> ProblemSpec:
        changed = self.apply(spec)
        if self._key(spec) != self.base and changed != spec:
            raise _ConflictError(spec, changed)
        return changed

    def _key(self, spec: ProblemSpec) -> str:
        return key_of(repr(self.shown(spec)))


class FormEditor(Editor):
    form_class: ClassVar[type[forms.Form]]

    def __init__(self, request: HttpRequest, spec: ProblemSpec) -> None:
        super().__init__(request, spec)
        self.form = self.form_class(
            self.data, self.files, initial=self.shown(spec), auto_id=f"{self.name}-%s"
        )

    def shown(self, spec: ProblemSpec) -> Values:
        return {}

    @property
    def values(self) -> Values:
        return dict(self.form.cleaned_data)


class RowsEditor(Editor):
    """A table, with an empty row for the next item and a box on each row that removes it."""

    row_class: ClassVar[type[forms.Form]]
    extra: ClassVar[int] = 1

    def __init__(self, request: HttpRequest, spec: ProblemSpec) -> None:
        super().__init__(request, spec)
        rows = forms.formset_factory(self.row_class, extra=self.extra, can_delete=True, max_num=2000)
        # Without initial values, a bound row counts as filled if it differs from an empty one.
        self.form = rows(self.data, initial=None if self.is_bound else self.shown(spec), prefix=self.name)

    @abstractmethod
    def shown(self, spec: ProblemSpec) -> Sequence[Values]: ...

    @property
    def rows(self) -> list[Values]:
        return [row.cleaned_data for row in self.form if row.cleaned_data and not row.cleaned_data["DELETE"]]
