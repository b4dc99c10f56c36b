"""Watching and correcting syncs. Importing this registers their tables and pages."""

from etl.admin import categories, changes, dashboard, holds, mappings, runs, warnings

__all__ = ["categories", "changes", "dashboard", "holds", "mappings", "runs", "warnings"]
