"""Watching and correcting syncs. Importing this registers their tables and pages."""

from etl.admin import backfills, categories, changes, dashboard, holds, mappings, runs, warnings

__all__ = [
    "backfills",
    "categories",
    "changes",
    "dashboard",
    "holds",
    "mappings",
    "runs",
    "warnings",
]
