"""Which rounds a stress run has, and the generator's command for each."""

import hashlib

from problems.generation.commands import Sizes, command, generator_named
from problems.spec import ProblemSpec, Recipe, StressProfile

DEFAULT_N_MAX = 100
_UNBOUNDED = 2**63 - 1


def profiles_of(
    spec: ProblemSpec, rounds: int | None = None, n_max: int | None = None
) -> list[StressProfile]:
    """Cut to the constraints, each with its generator. `rounds` is shared out in proportion."""
    profiles = list(spec.stress.profiles) or _defaults(DEFAULT_N_MAX if n_max is None else n_max)
    if spec.stress.profiles and n_max is not None:
        profiles = [each.replace(n_min=min(each.n_min, n_max), n_max=n_max) for each in profiles]
    # The default profiles ask for several cases in a test only where the constraints say that there are.
    sizes = Sizes.of(
        spec, unstated_n_max=_UNBOUNDED, unstated_t_max=_UNBOUNDED if spec.stress.profiles else 1
    )
    total, before, fitted = sum(each.rounds for each in profiles), 0, []
    for each in profiles:
        wanted = rounds or total
        share = (before + each.rounds) * wanted // total - before * wanted // total
        before += each.rounds
        ranges = sizes.fit((each.n_min, each.n_max, each.t_min, each.t_max))
        fields = dict(zip(("n_min", "n_max", "t_min", "t_max"), ranges, strict=True))
        if share:
            fitted.append(
                each.replace(rounds=share, generator=generator_named(spec, each.generator).name, **fields)
            )
    return fitted


def _defaults(n_max: int) -> list[StressProfile]:
    least = min(1, n_max)
    return [
        StressProfile(name="tiny", rounds=200, types=("tiny",), n_min=least, n_max=min(8, n_max), t_max=3),
        StressProfile(name="random", rounds=600, n_min=least, n_max=n_max, t_max=3),
        StressProfile(
            name="edge", rounds=200, types=("extreme", "tle"), n_min=max(least, n_max // 2), n_max=n_max
        ),
    ]


def round_command(profile: StressProfile, seed: int, *, with_token: bool) -> Recipe:
    """testlib seeds itself from all its arguments, and neighbouring ones give like first numbers.

    So a long hash goes last, as a bare word: a generator may refuse a named option that it does not know.
    """
    rest: list[object] = [profile.n_min, profile.n_max, profile.t_min, profile.t_max, *profile.args]
    if with_token:
        rest.append("s" + hashlib.sha256(f"{profile.name} {seed}".encode()).hexdigest()[:31])
    return command(profile.generator or "", seed, profile.types[(seed - 1) % len(profile.types)], rest)
