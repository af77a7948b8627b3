from collections.abc import Sequence

from django import forms
from django.utils.translation import gettext_lazy as _

from judge.errors import InputError
from judge.groups import Group
from problems.editing.subtasks import read_list, read_tests, set_groups, split_evenly, write_list, write_tests
from problems.forms.editors import FormEditor, RowsEditor, Values
from problems.forms.fields import ArgumentsField, PointsField
from problems.spec import ProblemSpec

_FOLDS = [
    ("min", _("By the worst test")),
    ("sum", _("Test by test")),
    ("avg", _("By the average")),
    ("max", _("By the best test")),
]


class SubtasksEditor(RowsEditor):
    name = "subtasks"

    class row_class(forms.Form):
        original = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
        name = forms.CharField(label=_("Name"), max_length=200, widget=forms.TextInput({"size": 8}))
        points = PointsField(label=_("Points"), required=False)
        fold = forms.ChoiceField(label=_("Points are given"), choices=_FOLDS, initial="min")
        tests = forms.CharField(
            label=_("Tests"), required=False, widget=forms.TextInput({"placeholder": "01..05, 07"})
        )
        depends_on = forms.CharField(label=_("Needs"), required=False, widget=forms.TextInput({"size": 8}))
        validator_args = ArgumentsField(label=_("Validator's arguments"))

    def shown(self, spec: ProblemSpec) -> Sequence[Values]:
        names = [test.name for test in spec.tests]
        return [
            {
                "original": group.name,
                "name": group.name,
                "points": group.rule.points,
                "fold": group.rule.fold,
                "tests": write_tests(group.tests, names),
                "depends_on": write_list(group.depends_on),
                "validator_args": group.validator_args,
            }
            for group in spec.scoring.groups
        ]

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        earlier, names = (
            {group.name: group for group in spec.scoring.groups},
            [test.name for test in spec.tests],
        )
        groups = []
        for row in self.rows:
            group = earlier.get(row["original"])
            # An imported group may take its points from its tests. For a new one that would be a trap.
            if (
                row["points"] is None
                and row["fold"] != "sum"
                and (group is None or group.rule.points is not None)
            ):
                raise InputError(_("subtask %(name)s needs its points") % row)
            group = group or Group(name=row["name"])
            groups.append(
                group.replace(
                    name=row["name"],
                    rule=group.rule.replace(fold=row["fold"], points=row["points"]),
                    tests=read_tests(row["tests"], names),
                    depends_on=read_list(row["depends_on"]),
                    validator_args=row["validator_args"],
                )
            )
        return set_groups(
            spec, groups, {row["original"]: row["name"] for row in self.rows if row["original"]}
        )


class EvenSplitEditor(FormEditor):
    name = "split"

    class form_class(forms.Form):
        count = forms.IntegerField(label=_("Number of subtasks"), min_value=1, max_value=100, initial=3)

    def apply(self, spec: ProblemSpec) -> ProblemSpec:
        return split_evenly(spec, self.values["count"])
