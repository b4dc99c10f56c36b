"""The declaration of a step, and how its model's fields line up with UEX's keys."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from django.db import models

from etl.engine.results import StepResult
from etl.engine.values import Reader, Values, reader_for
from etl.uex.source import Query, Request

if TYPE_CHECKING:
    from etl.engine.parse import RecordRule

Identity = Hashable
STATIONS_OWN = ("id", "updated_at", "retired_at")
USUAL_KEYS = {"uex_id": "id", "parent_uex_id": "id_parent", "parent": ""}


@dataclass(frozen=True, eq=False, slots=True)
class Column:
    """A column is one field of a step's model, with the way to read it from a record."""

    field: "models.Field[Any, Any]"
    name: str  # In the table, such as orbit_id.
    keys: tuple[str, ...]  # Its spellings in a record. With none, a rule fills it.
    read: Reader
    default: Any
    required: bool
    is_reference: bool

    @property
    def target(self) -> Any:
        """Return the model that a reference points at."""
        return self.field.related_model

    @property
    def keeps_zero(self) -> bool:
        """Return whether 0 is stored as such, and does not mean "none"."""
        return bool(self.read(0) == 0)

    @property
    def is_average(self) -> bool:
        """Return whether UEX works the value out from the reports of a period."""
        return self.name.endswith(("_avg", "_week", "_month"))

    def key_in(self, record: dict[str, Any]) -> str:
        """Return the spelling of the column's key that this record uses."""
        return next((key for key in self.keys if record.get(key) is not None), self.keys[0])


def column_for(field: "models.Field[Any, Any]", keys: dict[str, str]) -> Column:
    """Return a field's column. Field `x` reads key `x`, or `id_x`, unless `keys` names others."""
    usual_key = f"id_{field.name}" if field.is_relation else field.name
    return Column(
        field=field,
        name=field.attname,
        keys=tuple(keys.get(field.name, usual_key).split()),
        read=reader_for(field),
        default=field.get_default() if field.has_default() else None,
        required=not (field.null or field.has_default()),
        is_reference=field.is_relation,
    )


def picker(places: Sequence[Any]) -> Callable[[Any], Identity]:
    return itemgetter(*places) if places else lambda row: ()


@dataclass(frozen=True, eq=False)
class Step:
    """A step declares how one table is filled from one of UEX's endpoints."""

    model: Any
    endpoint: str | None  # None for a table that is only derived.
    fresh_for: timedelta
    _: KW_ONLY
    # The columns that tell one row from another. With none, the endpoint gives a single object.
    identity: tuple[str, ...] = ("uex_id",)
    # Fields that UEX spells otherwise: its keys for each, between spaces, or "" for none.
    keys: dict[str, str] = field(default_factory=dict)
    # Run on each record, in order, once it is parsed and its references are looked up.
    rules: tuple["RecordRule", ...] = ()
    # For an endpoint that takes parameters: one call per query, worked out from `needs`.
    queries: Callable[[], list[Query]] | None = None
    # Tables that it reads besides those of its foreign keys.
    needs: tuple[Any, ...] = ()
    # Writes rows that follow from this table's, in the same transaction.
    derive: Callable[[StepResult], None] | None = None
    # Of two rows that name each other as parents, whether this one is the root.
    is_root: Callable[[Values], bool] = lambda row: False
    # Columns that a record is worthless without: a bad value in one costs the whole record.
    prices: tuple[str, ...] = ()
    # Columns that, if they all change at once, show that UEX gave the id to something else.
    known_by: tuple[str, ...] = ()
    cut_at: int | None = None  # UEX silently cuts a longer list here.
    logs_changes: bool = True
    # Station works without it, so it is not overdue until a source has offered it.
    is_optional: bool = False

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
        fields = self.model._meta.fields if self.endpoint else []
        keys = USUAL_KEYS | self.keys
        return [column_for(field, keys) for field in fields if field.name not in STATIONS_OWN]

    @cached_property
    def references(self) -> list[Column]:
        """Return the foreign keys to other tables."""
        return [c for c in self.columns if c.is_reference and c.target is not self.model]

    @cached_property
    def parents(self) -> list[Column]:
        """Return the references that say where a row belongs, and do not merely describe it."""
        return [c for c in self.references if c.required or not c.target.ONLY_DESCRIBES]

    @cached_property
    def dependants(self) -> dict[Any, list[str]]:
        """Return the other synced models that refer to this one, each with its foreign keys."""
        found = defaultdict(list)
        for relation in self.model._meta.get_fields(include_hidden=True):
            other = relation.related_model
            if relation.one_to_many and other is not self.model and hasattr(other, "retired_at"):
                found[other].append(relation.field.name)
        return found

    @cached_property
    def time_column(self) -> str | None:
        """Return the name of the column that says how recent a record is, if there is one."""
        names = {column.name for column in self.columns}
        return next((name for name in ("reported_at", "date_modified") if name in names), None)

    @property
    def has_reports(self) -> bool:
        """Return whether each row is a player's report, whose figures belong with its date."""
        return self.time_column == "reported_at"

    def tells_zero_from_null(self, column: Column) -> bool:
        """Return whether a 0 for this column says something that a null does not."""
        if column.is_reference or column.is_average:
            return False
        is_figure = column.name not in ("uex_id", "date_added", "reported_at")
        return column.keeps_zero or (self.has_reports and is_figure)

    @cached_property
    def columns_by_key(self) -> dict[str, Column]:
        return {key: column for column in self.columns for key in column.keys}

    @cached_property
    def identify(self) -> Callable[[Values], Identity]:
        return picker(self.identity)

    def request(self) -> Request | None:
        if not self.endpoint:
            return None
        queries = tuple(self.queries()) if self.queries else ({},)
        return Request(self.endpoint, queries, is_object=not self.identity)
