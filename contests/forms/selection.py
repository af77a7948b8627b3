"""Choosing submissions, to list them or to rejudge them."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from contests.models import Contest, Judging, Submission
from contests.services.board import problems_of
from judge.languages.registry import LANGUAGES
from judge.verdicts import Verdict

_JUDGED = [verdict.value for verdict in Verdict if verdict is not Verdict.SKIPPED]
_VERDICT_SETS = {
    **{code: [code] for code in _JUDGED},
    "rejected": [code for code in _JUDGED if code not in (Verdict.AC, Verdict.JE)],
    "pending": [""],
}
_MAX_MINUTES = 10**8


class SelectionForm(forms.Form):
    problem = forms.ChoiceField(label=_("Problem"), required=False)
    team = forms.ChoiceField(label=_("Team"), required=False)
    language = forms.ChoiceField(label=_("Language"), required=False)
    verdict = forms.ChoiceField(label=_("Verdict"), required=False)
    host = forms.ChoiceField(label=_("Judged on"), required=False)
    since = forms.IntegerField(label=_("From minute"), required=False, min_value=0, max_value=_MAX_MINUTES)
    before = forms.IntegerField(label=_("Before minute"), required=False, min_value=0, max_value=_MAX_MINUTES)

    def __init__(self, contest: Contest, *args: Any) -> None:
        super().__init__(*args)
        self._contest = contest
        judgings = Judging.objects.filter(submission__problem__contest=contest).exclude(worker="")
        hosts = {name.partition(":")[0] for name in judgings.values_list("worker", flat=True).distinct()}
        teams = contest.participants.order_by("name").values_list("pk", "name")
        self._choices: dict[str, dict[str, Any]] = {
            "problem": {problem.label: str(problem) for problem in problems_of(contest)},
            "team": {str(pk): name for pk, name in teams},
            "language": {name: language.title for name, language in LANGUAGES.items()},
            "verdict": {code: code for code in _JUDGED}
            | {"rejected": _("Not accepted"), "pending": _("Pending")},
            "host": {host: host for host in sorted(hosts)},
        }
        for name, choices in self._choices.items():
            self.fields[name].choices = [("", _("Any")), *choices.items()]  # type: ignore[attr-defined]

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}

    def select(self, submissions: QuerySet[Submission]) -> QuerySet[Submission]:
        """A choice that makes no sense selects nothing, never everything."""
        if not self.is_valid():
            return submissions.none()
        for name, value in self.chosen.items():
            submissions = submissions.filter(**self._condition(name, value))
        return submissions

    def description(self) -> str:
        parts = [
            f"{self.fields[name].label}: {self._choices.get(name, {}).get(value, value)}"
            for name, value in self.chosen.items()
        ]
        return " · ".join(parts) or str(_("The whole contest"))

    def _condition(self, name: str, value: Any) -> dict[str, Any]:
        if name == "verdict":
            return {"judging__verdict__in": _VERDICT_SETS[value]}
        if name == "host":
            return {"judging__worker__startswith": f"{value}:"}
        if name in ("since", "before"):
            moment = self._contest.starts_at + timedelta(minutes=value)
            return {"received_at__gte" if name == "since" else "received_at__lt": moment}
        return {{"problem": "problem__label", "team": "participant", "language": "language"}[name]: value}
