"""A list and a detail operation for any model."""

from typing import Any

from django.db.models import Model, Q
from django.http import HttpRequest
from ninja import Path, Router
from ninja.errors import HttpError

from catalog.api.filters import Filter, filters_of, parameters_for, querying, where_in
from catalog.api.lookup import find
from catalog.models import CatalogRow, Orbit, Terminal, TerminalDistance
from catalog.models.base import PUBLISHED
from toolkit.api.paging import Paging, page
from toolkit.api.parameters import Key, Time
from toolkit.api.rows import schema_of
from toolkit.permissions import require_view

SYNC_FILTERS = {
    "changed_since": Filter(
        Time,
        "Rows with a later `updated_at`, in that order, hidden ones included.",
        lambda time: Q(updated_at__gt=time),
    ),
    "include_hidden": Filter(
        bool, "Also retired rows, and rows that refer to a retired or missing one."
    ),
}


def path_of(model: type[Model]) -> str:
    name = model._meta.db_table.removeprefix("station_").removeprefix("etl_")
    return f"/{name.replace('_', '-')}"


def order_of(model: Any) -> tuple[str, ...]:
    """Return the columns that order a model's rows: the UEX id, if every row has its own."""
    for field in model._meta.concrete_fields:
        if field.name == "uex_id" and field.unique and not field.null:
            return ("uex_id",)
    return tuple(field.name for field in model._meta.pk_fields)


def add_resource(
    router: Router,
    model: Any,
    *,
    order: tuple[str, ...] = (),
    hidden: tuple[str, ...] = (),
    more_filters: dict[str, Filter] | None = None,
) -> None:
    """Add the operations that list a model's rows and get one of them."""
    schema, path, meta = schema_of(model, hidden), path_of(model), model._meta
    name, order = path[1:].replace("-", "_"), order or order_of(model)
    is_synced = issubclass(model, CatalogRow)
    filters = (SYNC_FILTERS if is_synced else {}) | (more_filters or {}) | filters_of(model)
    everything = model.objects.all()
    browsable = everything.browsable() if is_synced else everything

    @router.get(
        path,
        response=schema.page,
        operation_id=f"list_{name}",
        url_name=f"list_{name}",
        summary=f"List {meta.verbose_name_plural}",
    )
    @querying(parameters_for(f"{model.__name__}Filters", filters, Paging))
    def listing(request: HttpRequest, parameters: Any) -> Any:
        require_view(request, model)
        given = {name: value for name, value in parameters if name in filters and value is not None}
        is_following = "changed_since" in given
        rows = everything if given.get("include_hidden", is_following) else browsable
        for name, value in given.items():
            rows = rows.filter(filters[name].condition(value))
        by = ("updated_at", *order) if is_following else order
        return page(request, where_in(parameters).narrow(rows), by, schema, parameters)

    def detail(request: HttpRequest, key: Path[Key]) -> Any:
        require_view(request, model)
        return schema.read(model.objects.filter(pk=find(model, key, "key", source="path").pk))[0]

    is_pair = model is TerminalDistance
    router.get(
        f"{path}/{{terminal}}/{{orbit}}" if is_pair else f"{path}/{{key}}",
        response=schema.row,
        operation_id=f"get_{name}",
        url_name=f"get_{name}",
        summary=f"Get one {meta.verbose_name}",
    )(terminal_distance if is_pair else detail)


def terminal_distance(request: HttpRequest, terminal: Path[Key], orbit: Path[Key]) -> Any:
    require_view(request, TerminalDistance)
    start = find(Terminal, terminal, "terminal", source="path")
    end = find(Orbit, orbit, "orbit", source="path")
    if found := schema_of(TerminalDistance, ()).read(start.distances.filter(orbit=end)):
        return found[0]
    raise HttpError(404, f"No distance is known from {start} to {end}.")


router = Router(tags=["tables"])
for table in sorted(PUBLISHED, key=path_of):
    add_resource(router, table)
