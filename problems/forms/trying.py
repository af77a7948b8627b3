from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from problems.forms.fields import ArgumentsField, CodeField, stored_test_text
from problems.spec import ProblemSpec
from problems.trying import Attempt


class TryForm(forms.Form):
    args = ArgumentsField(label=_("Arguments"), help_text=_("Solutions take none."))
    input = CodeField(label=_("Input"), rows=8, required=False)
    output = CodeField(label=_("Contestant's output"), rows=4, required=False)
    answer = CodeField(label=_("Jury's answer"), rows=4, required=False)

    def __init__(self, spec: ProblemSpec, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._programs = {f"{each.kind}/{each.name}": each for each in spec.programs}
        self._tests = {test.name: test for test in spec.tests if test.input}
        programs = [(key, each.path) for key, each in self._programs.items()]
        tests = [("", _("None: use the input below")), *((name, name) for name in self._tests)]
        self.fields["program"] = forms.ChoiceField(label=_("Program"), choices=programs)
        self.fields["test"] = forms.ChoiceField(label=_("Test"), choices=tests, required=False)

    def attempt(self) -> Attempt:
        values = self.cleaned_data
        files = {name: stored_test_text(values[name]) for name in ("input", "output", "answer")}
        if test := self._tests.get(values["test"]):
            files |= {
                name: digest for name, digest in (("input", test.input), ("answer", test.answer)) if digest
            }
        return Attempt(program=self._programs[values["program"]], args=values["args"], **files)
