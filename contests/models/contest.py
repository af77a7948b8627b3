from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal, Self

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from autocode_site.accounts.models import User
from problems.models import Problem, Revision


class Contest(models.Model):
    class Rules(models.TextChoices):
        ICPC = "icpc", _("ICPC: problems solved, then penalty time")
        IOI = "ioi", _("IOI: the best submission to each problem counts")
        IOI_SUBTASKS = "ioi_subtasks", _("IOI: the best result on each subtask counts")
        OI = "oi", _("OI: the last submission counts, and results are hidden until the end")

    class Access(models.TextChoices):
        PUBLIC = "public", _("Public: anyone reads the problems, and joins by submitting")
        REGISTERED = "registered", _("Registered: anyone with an account may register, and then read them")
        INVITED = "invited", _("Invited: only the teams that you add can see the contest")

    class Feedback(models.TextChoices):  # from the most to the least
        FULL = "full", _("The result of every test")
        SUBTASKS = "subtasks", _("The result of each subtask")
        VERDICT = "verdict", _("The verdict only")

    title = models.CharField(_("title"), max_length=200)
    slug = models.SlugField(
        _("short name"), max_length=80, unique=True, help_text=_("For the contest's address.")
    )
    description = models.TextField(_("description"), blank=True, help_text=_("Markdown."))
    rules = models.CharField(_("rules"), max_length=20, choices=Rules, default=Rules.IOI)
    starts_at = models.DateTimeField(_("start"))
    ends_at = models.DateTimeField(_("end"))
    penalty_minutes = models.PositiveSmallIntegerField(
        _("penalty minutes"),
        default=20,
        validators=[MaxValueValidator(1000)],
        help_text=_("ICPC rules: for each rejected try at a solved problem."),
    )
    freeze_minutes = models.PositiveIntegerField(
        _("freeze minutes"),
        default=0,
        validators=[MaxValueValidator(10**7)],
        help_text=_("The public scoreboard stops this long before the end. 0 is no freeze."),
    )
    is_unfrozen = models.BooleanField(default=False, editable=False)
    finalised_at = models.DateTimeField(null=True, blank=True, editable=False)
    access = models.CharField(_("who takes part"), max_length=12, choices=Access, default=Access.PUBLIC)
    languages = models.JSONField(default=list, blank=True)  # the ids of those allowed; empty allows all
    time_multipliers = models.JSONField(default=dict, blank=True)  # language id: decimal text; absent is 1
    feedback = models.CharField(_("contestants see"), max_length=12, choices=Feedback, default=Feedback.FULL)
    max_rejudges = models.PositiveSmallIntegerField(
        _("single rejudges"),
        default=3,
        help_text=_("How often one submission may be rejudged on its own. Wider rejudges have no cap."),
    )
    jury = models.ManyToManyField(User, blank=True, related_name="+")  # organisers are on every jury
    allows_practice = models.BooleanField(_("take practice submissions after the end"), default=True)
    shows_tutorials = models.BooleanField(_("show the tutorials after the end"), default=True)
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
        for name in ("starts_at", "ends_at"):  # near the calendar's ends, a freeze or an extension overflows
            if (moment := getattr(self, name)) and not 1900 <= moment.year < 3000:
                raise ValidationError({name: _("Check the year.")})
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": _("The end must come after the start.")})
        if self.slug == "new":
            raise ValidationError({"slug": _("That name is reserved.")})

    @property
    def phase(self) -> Literal["upcoming", "running", "ended"]:
        now = timezone.now()
        return "upcoming" if now < self.starts_at else "running" if now < self.ends_at else "ended"

    @property
    def freezes_at(self) -> datetime | None:
        """A submission received at this instant or later is frozen."""
        if not self.freeze_minutes:
            return None
        return max(self.starts_at, self.ends_at - timedelta(minutes=self.freeze_minutes))

    @property
    def is_frozen(self) -> bool:
        """From the freeze until the organiser lifts it, which is after the end."""
        return self.freezes_at is not None and self.freezes_at <= timezone.now() and not self.is_unfrozen

    @property
    def hides_results(self) -> bool:
        """Whether contestants are now denied every result, even their own."""
        return self.rules == Contest.Rules.OI and self.phase != "ended"

    @property
    def is_revealed(self) -> bool:
        """It is over, and no result is secret any more."""
        return self.phase == "ended" and not self.is_frozen

    @property
    def is_open_for_practice(self) -> bool:
        return self.allows_practice and self.is_revealed

    def allows_language(self, language: str) -> bool:
        return not self.languages or language in self.languages

    def time_multiplier(self, language: str) -> Decimal:
        return Decimal(self.time_multipliers.get(language, 1))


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

    def running_elsewhere(self) -> models.QuerySet[Contest]:
        """The other contests that are being held on this problem now."""
        now = timezone.now()
        running = Contest.objects.filter(starts_at__lte=now, ends_at__gt=now).exclude(pk=self.contest_id)
        return running.filter(problems__problem=self.problem_id)


class ParticipantQuerySet(models.QuerySet["Participant"]):
    def entrants(self) -> Self:
        """Those who compete, whatever their status. Nobody else may be on a scoreboard or in a count."""
        return self.filter(is_jury=False, is_practice_only=False)


class Participant(models.Model):
    """A team or a single contestant. One who was graded from a folder has no account."""

    class Status(models.TextChoices):
        OFFICIAL = "official", _("Official")
        UNOFFICIAL = "unofficial", _("Unofficial")
        DISQUALIFIED = "disqualified", _("Disqualified")

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    name = models.CharField(_("name"), max_length=100)
    is_jury = models.BooleanField(default=False)  # knows the problems, so is on no scoreboard
    is_practice_only = models.BooleanField(default=False)  # came after the end, so is on no scoreboard
    institution = models.CharField(_("institution"), max_length=200, blank=True)
    category = models.CharField(_("category"), max_length=100, blank=True)
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.OFFICIAL)

    objects = ParticipantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="a_user_takes_part_once")]

    def __str__(self) -> str:
        return self.name
