"""How `sync_uex` looks in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.timesince import timeuntil
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from etl.models import RunState
from etl.report import Report, StepReport
from etl.runner import Watcher
from etl.steps import STEPS

Status = RunState.Status
STYLES = {"completed": "green", "failed": "red", "blocked": "yellow", "missing": "yellow"}
STYLES |= {"error": "red", "warn": "yellow"}
MOST_LINES_A_STEP = 20


class Display:
    def __init__(self, stream: Any) -> None:
        stream.ending = ""
        # Outside text is never markup, and a pipe is as wide as it needs to be.
        width = None if stream.isatty() else 200
        self.console = Console(file=stream, markup=False, emoji=False, highlight=False, width=width)

    @contextmanager
    def progress(self) -> Iterator[Watcher]:
        if not self.console.is_terminal:
            yield lambda reports: None
            return
        from rich import progress

        columns = [
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}"),
        ]
        with progress.Progress(*columns, console=self.console, transient=True) as bar:
            task = bar.add_task("starting", total=None)

            def watch(reports: list[StepReport]) -> None:
                done = [report.state.status for report in reports].index(Status.RUNNING)
                name = reports[done].state.step_name
                bar.update(task, total=len(reports), completed=done, description=name)

            yield watch

    def show_steps(self) -> None:
        table = Table("Step", "Endpoint", "Table", "Fresh for", box=box.SIMPLE_HEAD)
        for step in STEPS.values():
            minutes = int(step.fresh_for.total_seconds()) // 60
            fresh_for = f"{minutes // 60} h" if minutes >= 60 else f"{minutes} min"
            table.add_row(step.name, step.endpoint or "(derived)", step.table, fresh_for)
        self.console.print(table)

    def show_report(self, report: Report) -> None:
        for step in report.steps:
            self._show_dry_run(step)
        states = [step.state for step in report.steps]
        totals = {
            count: sum(getattr(state, count) for state in states) for count in RunState.COUNTS
        }
        if not totals["retired"]:
            del totals["retired"]

        table = Table(box=box.SIMPLE, show_footer=True, padding=(0, 1, 0, 0), show_edge=False)
        table.add_column("step", "total", no_wrap=True)
        for count, total in totals.items():
            table.add_column(count, f"{total:,}", justify="right", no_wrap=True)
        table.add_column("time", f"{sum(s.seconds for s in states):.2f}s", justify="right")
        if any(state.status != Status.COMPLETED for state in states):
            table.add_column("note")
        for step in report.steps:
            table.add_row(*cells(step, list(totals)))
        self.console.print(table)
        if report.run.dry_run:
            self.console.print("This was a dry run: nothing was stored.")

    def _show_dry_run(self, step: StepReport) -> None:
        lines = [Text(change_line(change)) for change in step.changes]
        lines += [
            Text(f"{w['severity']}, {w['outcome']}: {w['message']}", STYLES.get(w["severity"], ""))
            for w in step.warnings
        ]
        if lines:
            self.console.print(step.state.step_name, style="bold")
        for line in lines[:MOST_LINES_A_STEP]:
            plain = "".join(c if c.isprintable() else "\ufffd" for c in line.plain)
            self.console.print(f"  {plain}", style=line.style, soft_wrap=True)
        if (more := len(lines) - MOST_LINES_A_STEP) > 0:
            self.console.print(f"  and {more:,} more; --json shows them all", style="dim")


def cells(step: StepReport, counts: list[str]) -> list[Text]:
    state = step.state
    name = Text(state.step_name, STYLES.get(state.status, "dim"))
    if state.status == Status.COMPLETED:
        numbers = [getattr(state, count) for count in counts]
        figures = [Text(f"{number:,}", "" if number else "dim") for number in numbers]
        return [name, *figures, Text(f"{state.seconds:.2f}s")]
    note = str(state.status)
    if step.next_due:
        note = f"fresh, next due in {timeuntil(step.next_due, depth=1)}"
    elif state.status != Status.FAILED:  # Failures are told once, below the table.
        note = f"{state.status}: {state.detail}"
    return [name, *[Text()] * (len(counts) + 1), Text(note, name.style)]


def change_line(change: dict[str, Any]) -> str:
    old, new = change["old_values"], change["new_values"]
    fields = "; ".join(f"{name} {old[name]!r} → {new[name]!r}" for name in old)
    subject = change["name"] + (f" ({change['uex_id']})" if change["uex_id"] else "")
    return f"{change['action']} {subject}" + (f": {fields}" if fields else "")
