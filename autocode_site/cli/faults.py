"""How `generate` and `stress` show what stopped them."""

from typing import Any

from rich.padding import Padding
from rich.text import Text

from autocode_site.cli.output import coloured, safe, stdout
from problems.faults import Fault

_LINES = 20


def show_fault(fault: Fault) -> None:
    stdout.print(Text.assemble(coloured("failed"), ": ", safe(fault.message)), soft_wrap=True)
    for part, text in fault.previews.items():
        if not text:
            continue
        lines = text.splitlines()
        shown = "\n".join(lines[:_LINES] + ["…"] * (len(lines) > _LINES))
        stdout.print(f"\n{part}:", style="bold")
        stdout.print(Padding(shown, (0, 0, 0, 4), expand=False))


def fault_as_json(fault: Fault | None) -> dict[str, Any] | None:
    if fault is None:
        return None
    command = fault.recipe and [fault.recipe.generator, *fault.recipe.args]
    return {"kind": fault.kind, "command": command, "input": fault.previews.get("input")}
