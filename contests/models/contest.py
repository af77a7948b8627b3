from typing import Literal

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from problems.models import Problem, Revision


class Contest(models.Model):
    class Rules(models.TextChoices):
        IOI = "ioi", _("Points: the best submission to each problem counts")
        ICPC = "icpc", _("ICPC: problems solved, then penalty time")

    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(
        _("short name"), max_length=80, unique=True, help_text=_("For the contest's address.")
    )
    description = models.TextField(_("description"), blank=True, help_text=_("Markdown."))
    rules = models.CharField(_("rules"), max_length=20, choices=Rules, default=Rules.IOI)
    starts_at = models.DateTimeField(_("start"))
    ends_at = models.DateTimeField(_("end"))
    board_version = models.BigIntegerField(
        default=0, editable=False
    )  # raised by all that can change the board

    class Meta:
        ordering = ["-starts_at"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("contests:overview", args=[self.slug])

    def clean(self) -> None:
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": _("The end must come after the start.")})
        if self.slug == "new":
            raise ValidationError({"slug": _("That name is reserved.")})

    @property
    def phase(self) -> Literal["upcoming", "running", "ended"]:
        now = timezone.now()
        return "upcoming" if now < self.starts_at else "running" if now < self.ends_at else "ended"


class ContestProblem(models.Model):
    """A problem in a contest, pinned to one revision."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="problems")
    label = models.SlugField(_("label"), max_length=20)
    position = models.PositiveIntegerField()
    problem = models.ForeignKey(Problem, models.PROTECT, related_name="uses")
    revision = models.ForeignKey(Revision, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["contest_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["contest", "label"], name="labels_differ"),
            models.UniqueConstraint(fields=["contest", "problem"], name="a_problem_is_set_once"),
        ]

    def __str__(self) -> str:
        return f"{self.label}. {self.revision.title}"

    def get_absolute_url(self) -> str:
        return reverse("contests:problem", args=[self.contest.slug, self.label])


class Participant(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    is_jury = models.BooleanField(default=False)  # knows the problems, so is on no scoreboard

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="a_user_takes_part_once")]

    def __str__(self) -> str:
        return self.name
