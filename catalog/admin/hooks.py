"""Where other apps add to the catalog's pages."""

from collections.abc import Callable, Iterable
from typing import Any

from toolkit.pages.widgets import Widget

Addition = Callable[..., Iterable[Widget]]


class Hook:
    """A hook is a place on a page, and holds the functions that make widgets for it."""

    def __init__(self) -> None:
        self.additions: list[Addition] = []

    def add(self, addition: Addition) -> Addition:
        self.additions.append(addition)
        return addition

    def widgets(self, *arguments: Any) -> list[Widget]:
        return [widget for addition in self.additions for widget in addition(*arguments)]


# These are called with the request and the row, and add widgets to a row's page.
above_row = Hook()
below_row = Hook()
# This is called with the request, and adds controls to the form of ticked commodities.
commodity_tree_actions = Hook()
