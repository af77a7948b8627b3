"""Running the gates of a problem from the command line."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass

from autocode_site.cli import options
from autocode_site.cli.output import changing_progress
from autocode_site.config import Config
from judge.steps import Context, run_to_end
from judge.store import BlobStore, FolderResults, ResultStore
from problems.checks.gates import run_due
from problems.checks.memo import Memo
from problems.checks.registry import CHECKS
from problems.checks.trials import remember
from problems.judging import task_of
from problems.spec import ProblemSpec
from problems.time_limit import with_time_limit


@dataclass(frozen=True)
class Workplace:
    config: Config
    blobs: BlobStore
    results: ResultStore

    @classmethod
    def open(cls) -> "Workplace":
        config = options.load_config()
        return cls(config, options.scratch_blobs(config), FolderResults(config.cache / "results"))

    def run_gates(
        self, spec: ProblemSpec, names: Collection[str] | None, jobs: int | None, afresh: bool
    ) -> ProblemSpec:
        """Returns the spec that the findings are of: its time limit may have been derived."""
        threads, memo = options.job_count(jobs), Memo(self.results, secrets.token_hex(8))
        with options.open_engine(self.config, self.blobs) as engine:
            with engine.pool.slot():
                pass  # a host without a sandbox is our failure, and must not look like failed checks
            if any(_reads_time_limit(spec, name) for name in names or CHECKS):
                derivation = options.settle_time_limit(self.config, engine, spec, threads, afresh=afresh)
                spec = derivation.spec
                for solution in spec.programs_of("solution"):
                    if result := derivation.results.get(solution.name):
                        remember(memo, task_of(spec), solution, result)
            with changing_progress() as report:
                context = Context(engine, self.results, threads, report=report)
                run_to_end(run_due(spec, names, afresh, full_audit=True), context, {"run": memo.run})
        return spec


def _reads_time_limit(spec: ProblemSpec, name: str) -> bool:
    check = CHECKS[name]
    return check.key(with_time_limit(spec, 1)) != check.key(with_time_limit(spec, 2))
