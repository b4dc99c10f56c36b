"""How `sync_uex` looks in a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.color import Style
from django.utils.timesince import timeuntil

from etl.models import RunState
from etl.steps import STEPS
from etl.sync.report import Report, StepReport
from etl.sync.runner import Watcher
from toolkit.columns import Column
from toolkit.console import printable, table_lines

Status = RunState.Status
MOST_LINES_A_STEP = 20


@contextmanager
def live_progress() -> Iterator[Watcher]:
    from rich import progress  # Slow to import, and only a terminal needs it.

    columns = [
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}"),
    ]
    with progress.Progress(*columns, transient=True) as bar:
        task = bar.add_task("starting", total=None)

        def watch(reports: list[StepReport]) -> None:
            done = [report.state.status for report in reports].index(Status.RUNNING)
            name = reports[done].state.step_name
            bar.update(task, total=len(reports), completed=done, description=name)

        yield watch


def step_list() -> list[str]:
    rows = []
    for step in STEPS.values():
        minutes = int(step.fresh_for.total_seconds()) // 60
        fresh_for = f"{minutes // 60} h" if minutes >= 60 else f"{minutes} min"
        rows.append([step.name, fresh_for, step.endpoint or "(derived)"])
    return table_lines(["step", Column("fresh for", align="right"), "endpoint"], rows)


def report_lines(report: Report, style: Style) -> Iterator[str]:
    for step in report.steps:
        yield from preview(step)
    states = [step.state for step in report.steps]
    counts = [
        name for name in RunState.COUNTS if name != "retired" or any(s.retired for s in states)
    ]

    def figures(*summed: RunState) -> list[str]:
        cells = [f"{sum(getattr(state, count) for state in summed):,}" for count in counts]
        return [*cells, f"{sum(state.seconds for state in summed):.2f}s"]

    rows = [[state.step_name, *figures(state)] for state in states] + [["total", *figures(*states)]]
    header, *lines, total = table_lines(
        ["step", *(Column(c, align="right") for c in counts), Column("time", align="right")],
        rows,
        gap=1,
    )
    width = max(len(row[0]) for row in rows)
    yield style.MIGRATE_LABEL(header)
    for step, line in zip(report.steps, lines, strict=True):
        state = step.state
        if state.status == Status.COMPLETED:
            yield line
        elif state.status == Status.HELD and (state.created or state.updated or state.unchanged):
            yield f"{line} {style.WARNING('held')}"
        else:
            yield f"{line[:width]} {why_not(step, style)}"
    yield style.MIGRATE_LABEL(total)
    if report.run.dry_run:
        yield "This was a dry run: nothing was stored."


def why_not(step: StepReport, style: Style) -> str:
    if step.next_due:
        wait = timeuntil(step.next_due).replace("\N{NO-BREAK SPACE}", " ")
        return f"fresh, next due in {wait}"
    if step.state.status in (Status.FAILED, Status.HELD):
        return style.ERROR(str(step.state.status))  # The causes follow the table, once each.
    return style.WARNING(f"{step.state.status}: {step.state.detail}")


def preview(step: StepReport) -> Iterator[str]:
    """Yield the lines that show what a dry run of the step would have stored."""
    lines = [change_line(change) for change in step.changes]
    lines += [f"{each['severity']}, {each['outcome']}: {each['message']}" for each in step.warnings]
    if lines:
        yield step.state.step_name
        yield from (f"  {printable(line)}" for line in lines[:MOST_LINES_A_STEP])
        if len(lines) > MOST_LINES_A_STEP:
            yield f"  and {len(lines) - MOST_LINES_A_STEP:,} more; --json shows them all"
        yield ""


def change_line(change: dict[str, Any]) -> str:
    old, new = change["old_values"], change["new_values"]
    fields = "; ".join(f"{name} {old[name]!r} → {new[name]!r}" for name in old)
    subject = change["name"] + (f" ({change['uex_id']})" if change["uex_id"] else "")
    return f"{change['action']} {subject}" + (f": {fields}" if fields else "")
