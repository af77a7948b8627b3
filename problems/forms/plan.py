import json
from collections.abc import Sequence

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import JsonValue

from judge.errors import InputError
from judge.values import exact, plain_number, require_unique
from problems.editing.subtasks import read_list, write_list
from problems.forms.editors import FormEditor, RowsEditor, Values
from problems.forms.fields import ArgumentsField
from problems.spec import PlannedCase, ProblemSpec, StressProfile

_TYPES = [("tiny", _("tiny")), ("random", _("random")), ("extreme", _("extreme")), ("tle", _("tle"))]


def _narrow(size: int, **attributes: object) -> forms.TextInput:
    return forms.TextInput({"size": size, **attributes})


class ConstraintsEditor(RowsEditor):
    name = "constraints"

    class row_class(forms.Form):
        name = forms.CharField(label=_("Name"), max_length=60, widget=_narrow(10, placeholder="n_max"))
        value = forms.CharField(label=_("Value"), widget=_narrow(14, placeholder="2e5"))

    def shown(self, spec: ProblemSpec) -> Sequence[Values]:
        return [
            {"name": name, "value": json.dumps(value, ensure_ascii=False)}
            for name, value in spec.constraints.items()
        ]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        try:
            require_unique((row["name"] for row in self.rows), "constraints")
        except ValueError as error:
            raise InputError(str(error)) from None
        return spec.replace(constraints={row["name"]: _value_of(row["value"]) for row in self.rows})


def _value_of(text: str) -> JsonValue:
    """A number exactly as it is written, so that 1e18 is not a double; else JSON; else the text itself."""
    try:
        return plain_number(exact(text))
    except ValueError:
        pass
    try:
        value: JsonValue = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        return text
    return value


class PlanEditor(RowsEditor):
    name = "plan"

    class row_class(forms.Form):
        name = forms.CharField(label=_("Name"), max_length=200, widget=_narrow(12))
        type = forms.ChoiceField(label=_("Type"), choices=_TYPES, initial="random")
        seed = forms.IntegerField(
            label=_("Seed"), min_value=0, max_value=2**63 - 1, initial=1, widget=_narrow(3)
        )
        generator = forms.CharField(label=_("Generator"), required=False, widget=_narrow(4))
        subtasks = forms.CharField(label=_("Subtasks"), required=False, widget=_narrow(6))
        group = forms.CharField(label=_("Group"), required=False, max_length=200, widget=_narrow(7))
        args = ArgumentsField(label=_("Arguments"), placeholder=_("Arguments"))
        purpose = forms.CharField(
            label=_("Purpose"), required=False, widget=_narrow(22, placeholder=_("Purpose"))
        )

    def shown(self, spec: ProblemSpec) -> Sequence[Values]:
        return [{**dict(case), "subtasks": write_list(case.subtasks)} for case in spec.case_plan]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        checks = {case.name: case.check_with for case in spec.case_plan}
        plan = [
            PlannedCase(
                **{name: row[name] for name in ("name", "type", "seed", "args", "purpose")},
                generator=row["generator"] or None,
                subtasks=tuple(read_list(row["subtasks"])),
                group=row["group"] or "default",
                check_with=checks.get(row["name"], ()),
            )
            for row in self.rows
        ]
        return spec.replace(case_plan=plan)


class StressProfilesEditor(RowsEditor):
    name = "stress"

    class row_class(forms.Form):
        name = forms.CharField(label=_("Name"), max_length=200, widget=_narrow(8))
        rounds = forms.IntegerField(label=_("Rounds"), min_value=1, initial=500, widget=_narrow(4))
        types = forms.CharField(label=_("Types"), initial="random", widget=_narrow(10))
        n_min = forms.IntegerField(label=_("Least n"), min_value=0, initial=1, widget=_narrow(3))
        n_max = forms.IntegerField(label=_("Greatest n"), min_value=0, initial=100, widget=_narrow(3))
        t_min = forms.IntegerField(label=_("Least t"), min_value=1, initial=1, widget=_narrow(3))
        t_max = forms.IntegerField(label=_("Greatest t"), min_value=1, initial=1, widget=_narrow(3))
        generator = forms.CharField(label=_("Generator"), required=False, widget=_narrow(4))
        args = ArgumentsField(label=_("Arguments"))

    def shown(self, spec: ProblemSpec) -> Sequence[Values]:
        return [{**dict(profile), "types": write_list(profile.types)} for profile in spec.stress.profiles]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        rows = (
            {**row, "types": read_list(row["types"]), "generator": row["generator"] or None}
            for row in self.rows
        )
        profiles = [StressProfile(**{name: row[name] for name in StressProfile.model_fields}) for row in rows]
        return spec.replace(stress=spec.stress.replace(profiles=profiles))


class StressComparisonEditor(FormEditor):
    name = "comparison"

    class form_class(forms.Form):
        comparison = forms.ChoiceField(
            label=_("Compare the two outputs"),
            required=False,
            choices=[
                ("", _("as the problem is judged")),
                ("exact", _("exactly")),
                ("checker", _("with the checker")),
            ],
        )
        both_ways = forms.BooleanField(label=_("The checker also judges the brute force"), required=False)

    def shown(self, spec: ProblemSpec) -> Values:
        return spec.stress.model_dump(include={"comparison", "both_ways"})

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        stress = spec.stress.replace(
            comparison=self.values["comparison"] or None, both_ways=self.values["both_ways"]
        )
        return spec.replace(stress=stress)


class GenerateForm(forms.Form):
    count = forms.IntegerField(
        label=_("Fill up to this many tests"),
        min_value=1,
        max_value=10_000,
        required=False,
        help_text=_("It is remembered. 1 takes the added tests away again."),
    )
    timeout = forms.IntegerField(
        label=_("Stop after, in seconds"), min_value=1, max_value=86_400, initial=600
    )
