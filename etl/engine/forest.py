"""The second pass over a table whose rows name a parent of their own kind."""

from typing import Any

from etl.engine.findings import Code, Finding
from etl.engine.rows import Row
from etl.engine.step import Step
from etl.engine.table import Values


def link_parents(step: Step, rows: list[Values], records: dict[int, Any]) -> list[Finding]:
    """Set each row's `parent_id` so that they form a forest. Every row has its id by now."""
    by_uex_id = {row["uex_id"]: row for row in rows}
    findings = []

    def warn(uex_id: int, code: Code, problem: str) -> None:
        if uex_id in records:  # A stored row that this reply does not list has no record.
            row = Row(step, records[uex_id], by_uex_id[uex_id])
            row.warn(code, problem, "id_parent")
            findings.extend(row.findings)

    parents = {}
    for uex_id, row in by_uex_id.items():
        if (parent := row["parent_uex_id"]) in by_uex_id:
            parents[uex_id] = parent
        elif parent:
            warn(uex_id, Code.UNKNOWN_REFERENCE, f"id_parent {parent} names no known {step.noun}")

    for cycle in cycles(parents):
        if len(cycle) <= 2:  # UEX's habit: a row names itself, or an ore and its metal each other.
            root = min(cycle, key=lambda uex_id: (not by_uex_id[uex_id].get("is_raw"), uex_id))
        else:
            root = min(cycle)
            problem = f"id_parent {parents[root]} closes a cycle of {len(cycle)}, which is cut here"
            warn(root, Code.PARENT_CYCLE, problem)
        del parents[root]

    for uex_id, row in by_uex_id.items():
        row["parent_id"] = by_uex_id[parents[uex_id]]["id"] if uex_id in parents else None
    return findings


def cycles(parents: dict[int, int]) -> list[list[int]]:
    found, reached_from = [], {}
    for start in parents:
        path, node = [], start
        while node in parents and node not in reached_from:
            reached_from[node] = start
            path.append(node)
            node = parents[node]
        if path and reached_from.get(node) == start:
            found.append(path[path.index(node) :])
    return found
