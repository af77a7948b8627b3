"""Template tags that every page has."""

from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction

from django import template
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.timesince import timeuntil
from django.utils.translation import gettext_lazy as _

from judge.languages.registry import LANGUAGES
from judge.values import exact, round_half_up

register = template.Library()

# Each verdict has a sign and a name as well as a colour.
_VERDICTS = {
    "AC": ("good", "✓", _("Accepted")),
    "PC": ("partial", "◐", _("Partly correct")),
    "WA": ("bad", "✗", _("Wrong answer")),
    "PE": ("bad", "✗", _("Presentation error")),
    "TLE": ("bad", "✗", _("Time limit exceeded")),
    "MLE": ("bad", "✗", _("Memory limit exceeded")),
    "OLE": ("bad", "✗", _("Output limit exceeded")),
    "RE": ("bad", "✗", _("Runtime error")),
    "CE": ("bad", "!", _("Compile error")),
    "JE": ("alarm", "!", _("Judge error")),
    "SKIPPED": ("quiet", "–", _("Skipped")),
}
_PENDING = ("pending", "…", _("Pending"))


@register.filter
def verdict(code: str | None) -> str:
    return format_html(
        '<span class="badge {}"><span aria-hidden="true">{}</span> {}</span>',
        *_VERDICTS.get(code or "", _PENDING),
    )


@register.filter
def verdict_code(code: str | None) -> str:
    """The short form, for where there is no room."""
    tone, sign, name = _VERDICTS.get(code or "", _PENDING)
    return format_html(
        '<abbr class="badge {}" title="{}">{}</abbr>',
        tone,
        name,
        sign if tone in ("quiet", "pending") else code,
    )


@register.filter
def verdict_sign(code: str | None) -> str:
    return _VERDICTS.get(code or "", _PENDING)[1]


@register.filter
def verdict_tone(code: str | None) -> str:
    return _VERDICTS.get(code or "", _PENDING)[0]


@register.filter
def number(value: Fraction | Decimal | int | str | None, digits: int = 6) -> str:
    """Without trailing zeros or an exponent."""
    if value is None or value == "":
        return ""
    rounded = round_half_up(exact(value), digits)
    return f"{(Decimal(rounded.numerator) / rounded.denominator).normalize():f}"


@register.filter
def seconds(milliseconds: int) -> str:
    return _("%s s") % number(Fraction(milliseconds, 1000))


@register.filter
def mebibytes(kibibytes: int) -> str:
    return _("%.1f MiB") % (kibibytes / 1024)


@register.filter
def clock(span: timedelta | int) -> str:
    """A span, or a number of milliseconds, as hours:minutes:seconds."""
    total = int(span.total_seconds()) if isinstance(span, timedelta) else span // 1000
    return f"{'−' * (total < 0)}{abs(total) // 3600}:{abs(total) // 60 % 60:02}:{abs(total) % 60:02}"


@register.filter
def moment(when: datetime) -> str:
    local = timezone.localtime(when)
    text = formats.date_format(local, "j M Y, H:i")
    return format_html(
        '<time datetime="{}" title="{}">{}</time>',
        local.isoformat(),
        timezone.get_current_timezone_name(),
        text,
    )


@register.filter
def language_title(language_id: str) -> str:
    return LANGUAGES[language_id].title if language_id in LANGUAGES else language_id


@register.filter
def countdown(until: datetime) -> str:
    left = until - timezone.now()
    if left > timedelta(days=2):
        return timeuntil(until, depth=1)
    return format_html('<span data-seconds-left="{}">{}</span>', round(left.total_seconds()), clock(left))
