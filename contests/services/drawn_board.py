"""The board as HTML, drawn once for each version and audience however many are reading it."""

import hashlib
import threading
from collections import defaultdict

from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.translation import get_language

from contests.drawing import board_context
from contests.models import Contest
from contests.services.board import board_of, board_state

_KEPT_SECONDS = 3600
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def drawn_board(
    contest: Contest, *, for_jury: bool, with_titles: bool, unless: str | None = None
) -> tuple[str, str | None]:
    """Its digest and, unless the reader has that digest already, its HTML.

    Readers are given the digest and never the contest's version, which moves when a frozen submission's
    judging ends, and so would tell how many tests it had lasted.
    """
    # A new version takes the place of the old one, since a large board is a megabyte.
    key = f"board:{contest.pk}:{for_jury}:{with_titles}:{get_language()}"
    moment = contest.phase, board_state(contest, for_jury=for_jury)

    def is_current(found: tuple[int, object, str] | None) -> bool:
        return found is not None and found[0] >= contest.board_version and found[1] == moment

    if unless and is_current(stamp := cache.get(f"{key}:digest")) and stamp[2] == unless:
        return unless, None
    with _locks[key]:  # the other threads wait for this drawing, and make none of their own
        if not is_current(kept := cache.get(key)):
            board = board_of(contest, for_jury=for_jury, with_titles=with_titles)
            html = render_to_string("contests/board.html", board_context(board, is_offline=False))
            kept = contest.board_version, moment, hashlib.sha256(html.encode()).hexdigest()[:20], html
            cache.set(key, kept, _KEPT_SECONDS)
            cache.set(f"{key}:digest", kept[:3], _KEPT_SECONDS)
    return kept[2], None if kept[2] == unless else kept[3]
