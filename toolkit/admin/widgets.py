from toolkit.pages.widgets import Chart, SideBySide, Table, Widget

__all__ = ["Chart", "SideBySide", "Table", "Widget"]
