"""The declaration of a step."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from etl.engine.columns import Column, columns_of
from etl.uex.source import Query, Request

if TYPE_CHECKING:
    from etl.engine.outcome import Outcome
    from etl.engine.rows import Rule

Identity = Hashable


def picker(places: Sequence[Any]) -> Callable[[Any], Identity]:
    return itemgetter(*places) if places else lambda row: ()


@dataclass(frozen=True, eq=False)
class Step:
    model: Any
    endpoint: str | None  # None for a table that is only derived.
    fresh_for: timedelta
    _: KW_ONLY
    # The columns that tell one row from another. With none, the endpoint gives a single object.
    identity: tuple[str, ...] = ("uex_id",)
    # Fields that UEX spells otherwise: its keys for each, between spaces, or "" for none.
    keys: dict[str, str] = field(default_factory=dict)
    # Run on each record, in order, once it is parsed and its references are looked up.
    rules: tuple["Rule", ...] = ()
    # For an endpoint that takes parameters: one call per query, worked out from `needs`.
    queries: Callable[[], list[Query]] | None = None
    # Tables that it reads besides those of its foreign keys.
    needs: tuple[Any, ...] = ()
    # Writes rows that follow from this table's, in the same transaction.
    derive: Callable[["Outcome"], None] | None = None
    logs_changes: bool = True

    @cached_property
    def name(self) -> str:
        return f"{self.table.removeprefix('station_').replace('_', '-')}-sync"

    @property
    def table(self) -> str:
        return str(self.model._meta.db_table)

    @property
    def noun(self) -> str:
        return str(self.model._meta.verbose_name)

    @cached_property
    def columns(self) -> list[Column]:
        return columns_of(self.model, self.keys) if self.endpoint else []

    @cached_property
    def references(self) -> list[Column]:
        """The foreign keys to other tables."""
        return [c for c in self.columns if c.is_reference and c.target is not self.model]

    @cached_property
    def parents(self) -> list[Column]:
        """The references that say where a row belongs, and do not merely describe it."""
        return [c for c in self.references if c.required or not c.target.ONLY_DESCRIBES]

    @cached_property
    def columns_by_key(self) -> dict[str, Column]:
        return {key: column for column in self.columns for key in column.keys}

    @cached_property
    def identify(self) -> Callable[[dict[str, Any]], Identity]:
        return picker(self.identity)

    def request(self) -> Request | None:
        if not self.endpoint:
            return None
        queries = tuple(self.queries()) if self.queries else ({},)
        return Request(self.endpoint, queries, is_object=not self.identity)
