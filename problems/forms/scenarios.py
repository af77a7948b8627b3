"""The cases by which a validator, a checker or an interactor is itself tested."""

from collections.abc import Sequence
from typing import ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from problems.forms.editors import RowsEditor, Values
from problems.forms.fields import ArgumentsField, CodeField, editable_text, stored_test_text
from problems.spec import ProblemSpec

_NOT_EDITABLE = "…"


class _Row(forms.Form):
    index = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0)
    name = forms.CharField(
        label=_("Name"), required=False, max_length=200, widget=forms.TextInput({"size": 12})
    )
    input = CodeField(label=_("Input"), rows=2, required=False)


class _ScenariosEditor(RowsEditor):
    name = "scenarios"
    kind: ClassVar[str]
    file_fields: ClassVar[tuple[str, ...]]

    def shown(self, spec: ProblemSpec) -> Sequence[Values]:
        return [
            {
                **dict(scenario),
                "index": index,
                **{name: _text(getattr(scenario, name)) for name in self.file_fields},
            }
            for index, scenario in enumerate(getattr(spec.scenarios, self.kind))
        ]

    def prepare(self) -> None:
        earlier = dict(enumerate(getattr(self.spec.scenarios, self.kind)))
        self._scenarios = []
        for row in self.rows:
            old, scenario = (
                earlier.get(row["index"]),
                {k: v for k, v in row.items() if k not in ("index", "DELETE")},
            )
            for name in self.file_fields:
                # An untouched file keeps its very bytes: a missing newline may be the point of it.
                is_same = old is not None and _text(getattr(old, name)) == row[name]
                scenario[name] = getattr(old, name) if is_same else stored_test_text(row[name])
            self._scenarios.append(scenario)

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        return spec.replace(scenarios=spec.scenarios.replace(**{self.kind: self._scenarios}))


def _text(digest: str) -> str:
    text = editable_text(digest)
    return _NOT_EDITABLE if text is None else text


class _ValidatorScenarios(_ScenariosEditor):
    kind, file_fields = "validator", ("input",)

    class row_class(_Row):
        args = ArgumentsField(label=_("Arguments"))
        valid = forms.BooleanField(label=_("Valid"), required=False)


class _CheckerScenarios(_ScenariosEditor):
    kind, file_fields = "checker", ("input", "output", "answer")

    class row_class(_Row):
        output = CodeField(label=_("Contestant's output"), rows=2, required=False)
        answer = CodeField(label=_("Jury's answer"), rows=2, required=False)
        expected = forms.ChoiceField(
            label=_("Expected"),
            initial="AC",
            choices=[(code, code) for code in ("AC", "PC", "WA", "PE", "FAIL", "TLE")],
        )
        category = forms.CharField(
            label=_("Category"), required=False, max_length=60, widget=forms.TextInput({"size": 12})
        )


class _InteractorScenarios(_CheckerScenarios):
    kind = "interactor"


SCENARIO_EDITORS = {
    each.kind: each for each in (_ValidatorScenarios, _CheckerScenarios, _InteractorScenarios)
}
