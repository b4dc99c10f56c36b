"""Watching and correcting syncs. Importing this registers their tables."""

from etl.admin import categories, changes, findings, mappings, runs, warnings

__all__ = ["categories", "changes", "findings", "mappings", "runs", "warnings"]
