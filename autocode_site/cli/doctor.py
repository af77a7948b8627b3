import typer

from autocode_site.broker import choose_broker
from autocode_site.cli import options
from autocode_site.cli.output import Exit, coloured, print_json, progress, safe, stdout, table
from judge.diagnosis import Observation, observe_host, observe_languages, observe_sandbox
from judge.errors import JudgeError

_SANDBOX_ADVICE = "It needs gcc, and Linux 5.13 or later with Landlock enabled: see docs/sandbox.md."


def doctor(as_json: options.AsJson = False) -> None:
    """Test the sandbox and each language on this host, and say how to mend what is missing."""
    config, mode = options.load_config(), None
    observations = [
        *observe_host(config.home),
        Observation("broker", "ok", choose_broker(config).description),
    ]
    try:
        with options.open_engine(config, options.scratch_blobs(config)) as engine, progress("Testing", None):
            mode = engine.pool.mode
            observations += [observe_sandbox(engine), *observe_languages(engine)]
    except JudgeError as error:
        observations.append(Observation("sandbox", "failed", f"{error}. {_SANDBOX_ADVICE}"))
    passed = all(each.status != "failed" for each in observations)
    if as_json:
        checks = {each.name: {"status": each.status, "message": each.message} for each in observations}
        print_json({"passed": passed, "sandbox": mode, "checks": checks})
    else:
        rows = table("What", "Status", "Details")
        for each in observations:
            rows.add_row(each.name, coloured(each.status), safe(each.message))
        stdout.print(rows)
    if not passed:
        is_judge_broken = any(each.name == "sandbox" and each.status == "failed" for each in observations)
        raise typer.Exit(Exit.WE_FAILED if is_judge_broken else Exit.FELL_SHORT)
