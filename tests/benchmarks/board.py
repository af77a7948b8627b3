"""Times the board of a large contest, in a database of its own: `make benchmark-board`."""

import gc
import os
import statistics
import sys
import time

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from django.core.management import call_command  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402

from contests.services.board import board_of, touch_board  # noqa: E402
from tests.crowd import fill, five_hour_contest  # noqa: E402

TEAMS, PROBLEMS, SUBMISSIONS = 1000, 13, 30_000
LIMIT_SECONDS = 1


def measure(name, action, rounds):
    """Prints medians, and returns that of the wall time."""
    action()
    wall, processor = [], []
    for _ in range(rounds):
        began = time.perf_counter(), time.process_time()
        action()
        wall.append(time.perf_counter() - began[0])
        processor.append(time.process_time() - began[1])
    count = 0

    def note(execute, *query):
        nonlocal count
        count += 1
        return execute(*query)

    with connection.execute_wrapper(note):
        result = action()
    sent = f"{result.status_code}, {len(result.content):,} bytes" if hasattr(result, "content") else ""
    medians = [1000 * statistics.median(each) for each in (wall, processor)]
    print(f"  {name:<22}{medians[0]:>8.1f} ms wall{medians[1]:>8.1f} ms CPU{count:>4} queries  {sent}")
    return medians[0] / 1000


def run(rules):
    contest = five_hour_contest(rules, rules, PROBLEMS)
    fill(contest, TEAMS, SUBMISSIONS)
    gc.collect()  # of what filling left behind
    client, address = Client(headers={"Host": "localhost"}), f"/contests/{rules}/scoreboard/"

    def poll(version="old"):
        return client.get(address, {"version": version}, headers={"HX-Request": "true"})

    def first_poll():
        touch_board(contest.pk)
        return poll()

    print(f"{rules}: {contest.participants.count()} teams, {PROBLEMS} problems, {SUBMISSIONS} submissions")
    seconds = measure("standings", lambda: board_of(contest), 5)
    measure("first poll of a change", first_poll, 3)
    measure("later polls of it", poll, 50)
    version = poll().text.partition("version=")[2].partition('"')[0]
    measure("unchanged poll", lambda: poll(version), 200)
    return seconds


if __name__ == "__main__":
    call_command("migrate", verbosity=0)
    slowest = max(run(rules) for rules in sys.argv[1:] or ["icpc", "ioi_subtasks"])
    sys.exit(
        slowest >= LIMIT_SECONDS and f"The standings took {slowest:.2f} s; the limit is {LIMIT_SECONDS} s."
    )
