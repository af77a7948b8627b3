"""The lists of a spec, a row for each item. A column has the name and the JSON value of the item's field."""

from typing import ClassVar

from django.db import models

from problems.models.problem import Problem


class Part(models.Model):
    COLUMNS: ClassVar[tuple[str, ...]]
    KEY: ClassVar[tuple[str, ...]] = ("name",)  # the columns that tell one problem's items apart

    problem = models.ForeignKey(Problem, models.CASCADE)
    position = models.PositiveIntegerField()
    settings = models.JSONField(default=dict)  # the fields that have no column

    objects: ClassVar[models.Manager["Part"]] = models.Manager()

    class Meta:
        abstract = True
        ordering = ["problem_id", "position"]

    def __str__(self) -> str:
        return " ".join(getattr(self, column) for column in self.KEY)


class Statement(Part):
    COLUMNS, KEY = ("language", "text", "tutorial"), ("language",)

    language = models.CharField(max_length=40, blank=True)
    text = models.TextField(blank=True)
    tutorial = models.TextField(blank=True)


class JuryProgram(Part):
    COLUMNS, KEY = ("kind", "name", "path", "role", "program"), ("kind", "name")

    kind = models.CharField(max_length=20)
    name = models.CharField(max_length=200)
    path = models.CharField(max_length=200)
    role = models.CharField(max_length=20, null=True, blank=True)  # noqa: DJ001
    program = models.JSONField()


class PlannedCase(Part):
    COLUMNS = ("name", "type", "seed", "group", "purpose", "args", "subtasks")

    name = models.CharField(max_length=200)
    type = models.CharField(max_length=10)
    seed = models.BigIntegerField()
    group = models.CharField(max_length=200, blank=True)
    purpose = models.TextField(blank=True)
    args = models.JSONField(default=list)
    subtasks = models.JSONField(default=list)


class Test(Part):
    __test__ = False  # not for pytest to collect
    COLUMNS = ("name", "input", "answer", "sample", "points", "recipe")

    name = models.CharField(max_length=200)
    input = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    answer = models.CharField(max_length=64, null=True, blank=True)  # noqa: DJ001
    sample = models.BooleanField(default=False)
    points = models.CharField(max_length=200, null=True, blank=True)  # noqa: DJ001  # an exact fraction
    recipe = models.JSONField(null=True, blank=True)


class Subtask(Part):
    """A group of the scoring tree."""

    COLUMNS = ("name", "parent", "tests", "rule", "depends_on")

    name = models.CharField(max_length=200)
    parent = models.CharField(max_length=200, null=True, blank=True)  # noqa: DJ001
    tests = models.JSONField(default=list)
    rule = models.JSONField()
    depends_on = models.JSONField(default=list)
