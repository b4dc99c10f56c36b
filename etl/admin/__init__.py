"""Watching and correcting syncs. Importing this registers their tables and pages."""

from etl.admin import categories, changes, dashboard, mappings, row_pages, runs, warnings

__all__ = ["categories", "changes", "dashboard", "mappings", "row_pages", "runs", "warnings"]
