"""Generators' commands: `gen <seed> <type> <n_min> <n_max> <t_min> <t_max> [more...]`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

from pydantic import JsonValue, ValidationError

from judge.errors import InputError
from judge.values import exact, explain
from problems.spec import CaseType, JuryProgram, PlannedCase, ProblemSpec, Recipe

TYPE_NUMBERS: dict[CaseType, str] = {"tiny": "1", "random": "2", "extreme": "3", "tle": "4"}
LIMIT_TYPES: tuple[CaseType, ...] = ("extreme", "tle")
DEFAULT_N_MAX = 100_000
_INNER_KEYS = {
    "min": ("min", "minimum", "min_value"),
    "max": ("max", "maximum", "max_value", "n_max", "sum_max"),
}

Ranges = tuple[int, int, int, int]  # n_min, n_max, t_min, t_max


def stated_bound(constraints: dict[str, JsonValue], name: str, side: str) -> int | None:
    """From `"n_max": 5`, `"n_max": {"max": 5}` or `"n": {"max": 5}`. None unless it is a whole number."""
    value = constraints.get(f"{name}_{side}")
    if value is None and isinstance(constraints.get(name), dict):
        value = constraints[name]
    if isinstance(value, dict):
        value = next((value[key] for key in _INNER_KEYS[side] if key in value), None)
    try:
        number = exact(value)
    except ValueError:
        return None
    return int(number) if number.denominator == 1 else None


def stated_sizes(spec: ProblemSpec) -> dict[str, int]:
    """The constraints that commands are made from."""
    pairs = (("n", "min"), ("n", "max"), ("t", "min"), ("t", "max"), ("sum_n", "max"))
    found = {f"{name}_{side}": stated_bound(spec.constraints, name, side) for name, side in pairs}
    return {key: value for key, value in found.items() if value is not None}


@dataclass(frozen=True)
class Sizes:
    """n is the size of a case, and t the number of cases in a test."""

    n_min: int
    n_max: int
    t_min: int
    t_max: int
    sum_n_max: int | None

    @classmethod
    def of(cls, spec: ProblemSpec, *, unstated_n_max: int = DEFAULT_N_MAX, unstated_t_max: int = 1) -> Self:
        stated = stated_sizes(spec)
        for key in ("n_max", "t_max", "sum_n_max"):
            if key not in stated and spec.constraints.get(key) is not None:
                raise InputError(f"the constraint {key} must be a whole number")
            if stated.get(key, 1) <= 0:
                raise InputError(f"the constraint {key} must be above 0")
        n_min, t_min, total = stated.get("n_min", 1), stated.get("t_min", 1), stated.get("sum_n_max")
        n_max = stated.get("n_max", total or max(unstated_n_max, n_min))
        t_max = stated.get("t_max", max(min(unstated_t_max, total or unstated_t_max), t_min))
        for name, least, most in (("n", n_min, n_max), ("t", t_min, t_max)):
            if not 0 <= least <= most:
                raise InputError(f"the constraint {name}_min must lie between 0 and {name}_max")
            if total and most > total:
                raise InputError(f"the constraint {name}_max is above sum_n_max")
        return cls(n_min, n_max, t_min, t_max, total)

    def fit(self, ranges: Ranges) -> Ranges:
        """Within the constraints, the sum of n among them, whatever the generator picks."""
        n_low, n_high = (min(max(n, self.n_min), self.n_max) for n in ranges[:2])
        n_high = max(n_low, n_high)
        most_cases = min(self.t_max, self.sum_n_max // max(n_high, 1)) if self.sum_n_max else self.t_max
        t_low, t_high = (max(min(t, most_cases), self.t_min) for t in ranges[2:])
        return n_low, n_high, t_low, t_high

    def usual(self, kind: CaseType) -> Ranges:
        """For a planned case that has no arguments."""
        least, most = self.n_min, self.n_max
        ranges = {"tiny": (least, least + 9, 1, 3), "random": (least, most, 1, 3)}
        return self.fit(ranges.get(kind, (most, most, 1, 1)))


def generator_named(spec: ProblemSpec, name: str | None) -> JuryProgram:
    """With no name: the only generator, or else the one called `gen`."""
    generators = {each.name: each for each in spec.programs_of("generator")}
    if name is None and len(generators) == 1:
        return next(iter(generators.values()))
    if found := generators.get(name or "gen"):
        return found
    if name is not None:
        raise InputError(f"there is no generator named {name!r}")
    if generators:
        raise InputError(f"say which generator to use, or name one of them gen: {', '.join(generators)}")
    raise InputError("the problem has no generator")


def command(generator: str, seed: int, kind: CaseType, rest: Sequence[object]) -> Recipe:
    try:
        return Recipe(generator=generator, args=(str(seed), TYPE_NUMBERS[kind], *map(str, rest)))
    except ValidationError as error:
        raise InputError(explain(error)) from None


def planned_command(spec: ProblemSpec, case: PlannedCase) -> Recipe:
    rest = case.args or Sizes.of(spec).usual(case.type)
    return command(generator_named(spec, case.generator).name, case.seed, case.type, rest)


def default_commands(spec: ProblemSpec) -> Iterator[tuple[CaseType, Recipe]]:
    """The default configurations in turn, without end, each time with new seeds."""
    generator, sizes = generator_named(spec, None).name, Sizes.of(spec)
    configurations = _configurations(sizes)
    for attempt in count(1):
        offset, kind, ranges, more = configurations[(attempt - 1) % len(configurations)]
        yield kind, command(generator, attempt + offset, kind, (*sizes.fit(ranges), *more))


def _configurations(sizes: Sizes) -> list[tuple[int, CaseType, Ranges, tuple[str, ...]]]:
    n, t, least = sizes.n_max, sizes.t_max, sizes.n_min
    half, share = n // 2, min(n, (sizes.sum_n_max or n) // t)
    every: list[tuple[bool, CaseType, Ranges, tuple[str, ...]]] = [
        (True, "tiny", (least, least, 1, 1), ()),
        (True, "tiny", (least, least, t, t), ()),
        (True, "tiny", (least + 1, least + 1, 1, 1), ()),
        (True, "random", (1, 10, 1, 3), ()),
        (True, "random", (10, 100, 1, 3), ()),
        (True, "random", (100, half // 10, 1, 3), ()),
        (True, "random", (half // 10, half, 1, 2), ()),
        (n >= 10_000, "random", (half, n, 1, 1), ()),
        (n >= 10_000, "random", (n * 8 // 10, n, 1, 1), ()),
        (True, "extreme", (n, n, 1, 1), ()),
        (True, "extreme", (n - 1, n, 1, 1), ()),
        (True, "extreme", (n * 99 // 100, n, 1, 1), ()),
        (t > 1, "extreme", (share // 2, share, t, t), ()),
        (n >= 100, "tle", (n, n, 1, 1), ("mode=tle_dense",)),
        (n >= 100, "tle", (n * 9 // 10, n, 1, 1), ("mode=tle_chain",)),
    ]
    return [(offset, *each[1:]) for offset, each in enumerate(every) if each[0]]
