"""Where other apps add to the catalog's pages."""

from collections.abc import Callable, Iterable
from typing import Any

from toolkit.pages.widgets import Widget

Addition = Callable[..., Iterable[Widget]]


class Hook:
    def __init__(self) -> None:
        self.additions: list[Addition] = []

    def add(self, addition: Addition) -> Addition:
        self.additions.append(addition)
        return addition

    def widgets(self, *arguments: Any) -> list[Widget]:
        return [widget for addition in self.additions for widget in addition(*arguments)]


# Given the request and the row: what goes before and after the widgets of a row's page.
above_row = Hook()
below_row = Hook()
# Given the request: controls that act on the ticked commodities. They lie in the tree's form.
commodity_tree_actions = Hook()
