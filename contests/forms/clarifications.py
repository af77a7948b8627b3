from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from contests.models import ContestProblem

_MAX_CHARACTERS = 5000


class MessageForm(forms.Form):
    """A team's question, or the jury's announcement."""

    problem = forms.TypedChoiceField(label=_("About"), required=False, empty_value=None)
    text = forms.CharField(label=_("Text"), max_length=_MAX_CHARACTERS, widget=forms.Textarea({"rows": 5}))

    def __init__(self, problems: Sequence[ContestProblem], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._problems = {problem.label: problem for problem in problems}
        choices = [("", _("The contest")), *((problem.label, str(problem)) for problem in problems)]
        self.fields["problem"].choices = choices  # type: ignore[attr-defined]

    def clean_problem(self) -> ContestProblem | None:
        return self._problems.get(self.cleaned_data["problem"])


class AnswerForm(forms.Form):
    answer = forms.CharField(
        label=_("Answer"), max_length=_MAX_CHARACTERS, widget=forms.Textarea({"rows": 5, "autofocus": True})
    )
    is_public = forms.BooleanField(
        label=_("Show the question and the answer to everybody"),
        required=False,
        help_text=_("The team's name is not shown."),
    )
