"""Where each check stands for a problem, and whether the problem may be published.

Nothing holds a "passed" flag. A finding is stored under the hash of what its check reads, so an edit
makes it stale, and undoing the edit brings it back.
"""

import platform
import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from judge.errors import InputError, JudgeError
from judge.languages.registry import LANGUAGES
from judge.languages.workshop import CompileError
from judge.steps import Context, Done, State, Step
from judge.store import ResultStore
from problems.checks.base import Check
from problems.checks.findings import Finding, Log
from problems.checks.memo import Memo
from problems.checks.profiles import may_be_waived, required_gates
from problems.checks.registry import CHECKS
from problems.checks.structure import missing_parts
from problems.judging import obstacles
from problems.spec import ProblemSpec

GateState = Literal["passed", "warning", "skipped", "failed", "stale", "blocked", "waived"]


@dataclass(frozen=True)
class Gate:
    """One that is not required never fails: its failed finding is a warning."""

    name: str
    title: str
    state: GateState
    required: bool
    key: str
    message: str
    finding: Finding | None = None  # only ever of the problem as it is now
    missing: str | None = None  # if blocked, the gate to meet first; its own name if it has nothing to check
    due: bool = False  # `run_due` would run it
    waivable: bool = False

    @property
    def stands_in_the_way(self) -> bool:
        return self.required and self.state in ("failed", "stale", "blocked")


def survey(spec: ProblemSpec, results: ResultStore, *, full_audit: bool = False) -> list[Gate]:
    """`full_audit` also requires what a full audit does. It reads no file, and asks the store once."""
    keys = {name: check.key(spec) for name, check in CHECKS.items()}
    stored = results.get_many(keys.values())
    required = required_gates(spec, full_audit=full_audit)
    gates: dict[str, Gate] = {}
    for name, check in CHECKS.items():
        finding = Finding.model_validate(stored[keys[name]]) if keys[name] in stored else None
        gate = Gate(name, check.title, "stale", name in required, keys[name], "")
        gates[name] = _with_waiver(spec, _place(spec, check, gate, finding, gates))
    return list(gates.values())


def refusal(spec: ProblemSpec, results: ResultStore) -> str | None:
    """Why the problem may not be published or packed: the first step that is missing."""
    return refusal_among(spec, survey(spec, results))


def refusal_among(spec: ProblemSpec, gates: list[Gate]) -> str | None:
    for gate in gates:
        if gate.stands_in_the_way:
            return shortfall(gate)
    if spec.audit_gates.require_full_audit:
        for part, cause in missing_parts(spec).items():
            return f"The full audit is required, and blocks on {part}: {cause}"
    return next((f"The problem cannot be judged: {obstacle}." for obstacle in obstacles(spec)), None)


def shortfall(gate: Gate) -> str:
    verb = {"failed": "has failed", "stale": "is due", "blocked": "is blocked"}[gate.state]
    return f"The gate {gate.name} {verb}: {gate.message.splitlines()[0]}"


def run_due(
    spec: ProblemSpec, names: Collection[str] | None = None, afresh: bool = False, *, full_audit: bool = False
) -> Step[list[str]]:
    """Runs what is due, in order, and stores each finding. Its result is the names of the gates that ran.

    Gates that are named run whatever the others say, waived or not. `afresh` reuses no earlier work.
    The first state may name the `run` of a `Memo` that already holds some.
    """
    for name in names or ():
        if name not in CHECKS:
            raise InputError(f"there is no check named {name!r}; choose from {', '.join(CHECKS)}")

    def is_wanted(gate: Gate) -> bool:
        check = CHECKS[gate.name]
        if not check.applies(spec) or check.lacks(spec):
            return False
        if names is None:
            return gate.due or (afresh and gate.finding is not None and gate.state != "waived")
        return gate.name in names and (afresh or not (gate.finding and gate.finding.reusable))

    def step(state: State, context: Context) -> State | Done[list[str]]:
        run, ran, current = (
            state.get("run") or secrets.token_hex(8),
            state.get("ran", []),
            state.get("current"),
        )
        while True:
            gates = survey(spec, context.results, full_audit=full_audit)
            waiting = [gate for gate in gates if gate.name not in ran and is_wanted(gate)]
            if not waiting:
                return Done(ran)
            gate = waiting[0]
            if context.should_pause() and len(ran) > len(state.get("ran", [])):
                return {"run": run, "ran": ran}
            inner = _context_of(gate, context, Memo(context.results, run, afresh))
            outcome = _advance(spec, gate, state["state"] if current == gate.name else {}, inner)
            if not isinstance(outcome, Finding):
                return {"run": run, "ran": ran, "current": gate.name, "state": outcome}
            context.results.put(gate.key, outcome.replace(ran_on=_host(spec)).model_dump(mode="json"))
            ran = [*ran, gate.name]

    return step


def _place(
    spec: ProblemSpec, check: Check, gate: Gate, finding: Finding | None, earlier: Mapping[str, Gate]
) -> Gate:
    if not check.applies(spec):
        return replace(gate, state="skipped", required=False, message="It does not apply to this problem.")
    lack = check.lacks(spec)
    if not lack and finding:
        gate = replace(gate, finding=finding, message=finding.message, due=not finding.reusable)
        if finding.status != "skipped":
            is_advice = finding.status == "failed" and not gate.required
            return replace(gate, state="warning" if is_advice else finding.status)
        lack = finding.message
    if lack and gate.required:
        return replace(gate, state="blocked", message=lack, missing=gate.name)
    if lack:
        return replace(gate, state="skipped", message=lack)
    for needed in (earlier[name] for name in check.needs if name in earlier):
        if needed.stands_in_the_way and needed.state != "stale":
            missing = needed.missing or needed.name
            return replace(gate, state="blocked", message=f"It waits for {missing}.", missing=missing)
    return replace(gate, message="It has not run on the problem as it is now.", due=True)


def _with_waiver(spec: ProblemSpec, gate: Gate) -> Gate:
    if not gate.stands_in_the_way or not may_be_waived(gate.name, gate.finding):
        return gate
    for waiver in spec.waivers:
        if (waiver.gate, waiver.key) == (gate.name, gate.key):
            # A main solution is excused only for as long as it cannot be run, so it is tried again.
            is_due = gate.due and gate.name == "answer_consistency"
            return replace(gate, state="waived", message=waiver.reason, missing=None, due=is_due)
    return replace(gate, waivable=True)


def _context_of(gate: Gate, context: Context, memo: Memo) -> Context:
    def report(done: int, total: int, label: str) -> None:
        context.report(done, total, f"{gate.name}: {label}")

    report(0, 1, gate.title)
    return replace(context, results=memo, report=report)


def _advance(spec: ProblemSpec, gate: Gate, state: State, context: Context) -> State | Finding:
    try:
        outcome = CHECKS[gate.name].step(spec, state, context)
    except CompileError as error:
        log = Log(title="The compiler's log", text=str(error))
        # A compiler that ran out of time on a busy host looks the same, and builds are cached anyway.
        return Finding(
            status="failed", message="A program does not compile.", evidence=(log,), reusable=False
        )
    except (JudgeError, InputError) as error:
        return Finding(status="failed", message=str(error), reusable=False)
    return outcome.value if isinstance(outcome, Done) else outcome


def _host(spec: ProblemSpec) -> dict[str, str]:
    used = {each.program.language for each in spec.programs}
    toolchains = {name: LANGUAGES[name].installed for name in sorted(used & LANGUAGES.keys())}
    versions = {name: toolchain.version for name, toolchain in toolchains.items() if toolchain}
    return {"host": f"{platform.node()} ({platform.machine()})", **versions}
