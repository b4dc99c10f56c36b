"""Every request that is timed. `benchmarks.examples` fills in each {name}."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib import admin

from benchmarks.examples import QUESTIONS
from catalog import models
from catalog.models.base import PUBLISHED
from mirror.endpoints import ENDPOINTS
from station.api import api
from toolkit.pages.display import list_url, page_url


class Request(NamedTuple):
    address: str
    method: str = "GET"
    body: str = ""  # JSON under /api, and otherwise a form's query string.

    def __str__(self) -> str:
        return self.address if self.method == "GET" else f"{self.method} {self.address} {self.body}"


def gets(addresses: str) -> list[Request]:
    return [Request(address) for address in addresses.split()]


def posts(*forms: str) -> list[Request]:
    """Return the requests for forms, each given as its address, a space and its body."""
    return [
        Request(address, "POST", body) for address, _, body in (f.partition(" ") for f in forms)
    ]


PAGES = [
    *gets("""
        / /?q=port /?q=a /?q=refinry+stn /moves/
        /goods/commodity/{commodity}/ /goods/commodity/{ore}/
        /goods/item/{item}/ /goods/vehicle/{vehicle}/
        /places/terminal/{terminal}/ /places/terminal/{shop}/
        /places/planet/{planet}/ /places/star_system/{system}/
        /refining/methods/ /browse/ /browse/ships/
        /browse/items/{category}/ /browse/items/{category}/?sort=-price&max-price=20k
        /compare/item/?{four_items} /compare/item/suggest/?field=add&q=ar
        /compare/vehicle/?{four_ships} /compare/vehicle/?{four_ships}&at={at}&budget=2m&earnings
        /plan/ /plan/trade/ /plan/trade/suggest/?field=at&q=po /plan/shop/suggest/?field=goods&q=ar
        /runs/ /runs/flights/{flight}/ /runs/flights/{flight}/news/?version=0
        /runs/log/ /runs/log.csv /runs/marks/new/?offer={first_stop}+{bought}+buy
        /alerts/ /alerts/suggest/?field=good&q=ar /account/ /account/password/ /login/
        /account/sheets/ /sheet/{sheet_secret}.csv
        /join/{invitation}/ /reset/{reset}/ /health /metrics
    """),
    *(Request(f"/plan/{name}/?{query}") for name, query in QUESTIONS),
    *posts(
        "/runs/flights/ {fly_form}",
        "/runs/flights/{flight}/ version=0&step=done",
        "/runs/flights/{flight}/ version=0&step=skip",
        "/runs/flights/{flight}/end/",
        "/runs/claims/{claim}/end/",
        "/runs/marks/ offer={first_stop}+{bought}+buy",
        "/runs/marks/{mark}/remove/",
        "/plan/shop/add/ good=item:{item}",
        "/plan/shop/replace/ goods={fifteen_items}",
        "/alerts/ good=commodity:{commodity}&kind=above&price=1&channel={channel}",
        "/alerts/{watch}/remove/",
        "/account/tokens/{token}/revoke/",
        "/account/sheets/{sheet}/revoke/",
    ),
]
API = [
    *gets("""
        /api/search?q=port /api/trees/locations /api/trees/commodities /api/status
        /api/commodities/{commodity}/best-prices /api/items/{item}/best-prices
        /api/vehicles/{vehicle}/best-prices
        /api/commodities/{commodity}/history /api/commodities/{commodity}/daily-prices
        /api/claims /api/marks /api/flights /api/flights/log /api/flights/{flight}
        /api/watches /api/watches/{watch} /api/moves
        /api/offers?kind=commodity /api/offers?good=commodity:{commodity}
        /api/offers?kind=commodity&format=csv /api/offers?format=csv /api/item-prices?format=csv
        /api/commodity-price-history?commodity={commodity}&format=csv
        /api/docs /api/openapi.json
    """),
    *(Request(f"/api/plan/{name}?{query}") for name, query in QUESTIONS),
    *posts(
        "/api/flights {fly_json}",
        "/api/claims {claim_json}",
        '/api/marks {{"terminal": {first_stop}, "commodity": {bought}, "side": "buy"}}',
        '/api/flights/{flight}/report {{"commodity": {bought}, "side": "buy", "scu": 1}}',
        *(f"/api/flights/{{flight}}/{step} {{{{}}}}" for step in ("done", "skip", "replan", "end")),
        "/api/flights/{stepped_flight}/undo {{}}",
    ),
    Request("/api/claims/{claim}", "DELETE"),
    Request("/api/marks/{mark}", "DELETE"),
    Request("/api/watches/{watch}", "DELETE"),
]
MIRROR = gets("""
    /2.0/commodities_prices?id_commodity={commodity} /2.0/commodities_prices?id_terminal={terminal}
    /2.0/commodities_raw_prices?id_commodity={ore} /2.0/fuel_prices?id_terminal={terminal}
    /2.0/items_prices?id_category={category} /2.0/items?id_category={category}
    /2.0/items_attributes?id_category={category} /2.0/orbits_distances?id_star_system={system}
    /2.0/vehicles_purchases_prices?id_vehicle={vehicle}
    /2.0/vehicles_rentals_prices?id_vehicle={vehicle}
    /2.0/commodities_prices_history?id_terminal={first_stop}&id_commodity={bought}
    /2.0/commodities_routes?id_terminal_origin={terminal}
    /2.0/commodities_routes?id_commodity={commodity}
    /2.0/terminals_distances?id_terminal_origin={terminal}&id_terminal_destination={first_stop}
""")
ADMIN = [
    *gets("""
        /admin/ /admin/sync/progress/ /admin/sync/standing/ /admin/backfill/progress/
        /admin/locations/ /admin/locations/?q=a /admin/locations/?all=on&pad=L&facility=has_refuel
        /admin/locations/{system_id}/ /admin/commodities/ /admin/commodities/?q=a
        /admin/search/?q=port /admin/search/?q=refinry+stn
        /admin/catalog/commodityprice/ /admin/catalog/commodityprice/?o={room_column}
        /admin/catalog/commodityprice/?side=sell /admin/catalog/itemprice/?side=buy
        /admin/etl/hold/{hold}/change/ /admin/holds/commodity-prices-sync/let-through/
        /admin/etl/mapping/add/?step_name=item-prices-sync&uex_id=1&key=id_terminal
        /admin/mappings/choices/?step_name=item-prices-sync&uex_id=1&key=id_terminal
    """),
    *posts("/admin/sync/", "/admin/backfill/stop/"),
]
NAMED = [*PAGES, *API, *MIRROR, *ADMIN]
API_FILTERS = {
    **{name: f"{{{name}}}" for name in ("system", "terminal", "commodity", "item", "category")},
    **{"live": "true", "pad": "L", "facility": "has_refinery", "name": "an"},
    **{"changed_since": "2000-01-01", "limit": "1000"},
}


def api_tables() -> Iterator[str]:
    """Yield the address of each table in the API, plain and with each filter, and of one row."""
    paths = api.get_openapi_schema(path_prefix="/api/")["paths"]
    for path, methods in paths.items():
        if f"{path}/{{key}}" in paths or path == "/api/terminal-distances":
            yield from (path, f"{path}/1")
            names = [parameter["name"] for parameter in methods["get"]["parameters"]]
            yield from (f"{path}?{n}={API_FILTERS[n]}" for n in names if n in API_FILTERS)


def admin_tables(examples: dict[str, Any]) -> Iterator[str]:
    """Yield each of the admin's lists, searched, filtered and sorted, and one row's page."""
    busy = {
        models.StarSystem: examples["system"],
        models.Terminal: examples["terminal"],
        models.Commodity: examples["commodity"],
        models.Item: examples["item"],
    }
    rows = {model: model.objects.filter(uex_id=key).first() for model, key in busy.items()}
    for model, listing in admin.site._registry.items():
        yield from (list_url(model), list_url(model, q="port"), list_url(model, pad="L"))
        columns = getattr(listing, "columns", None) or listing.list_display
        yield from (list_url(model, o=n) for n in range(len(columns) + 1))
        fields = {field.name for field in model._meta.fields}
        for other, row in rows.items():
            if row and (name := other._meta.model_name) in fields:
                yield list_url(model, **{name: row.pk})
        if row := rows.get(model) or model._default_manager.first():
            yield page_url(model, row.pk)


def exports() -> Iterator[str]:
    listed = filter(admin.site.is_registered, PUBLISHED)
    return (f"{list_url(model)}export.csv" for model in listed)


def families(examples: dict[str, Any]) -> dict[str, list[Request]]:
    """Return the addresses that are made from each table, which are too many for a row each."""
    made = {
        "API tables": api_tables(),
        "Mirror tables": (f"/2.0/{name}" for name in ENDPOINTS),
        "Admin tables": admin_tables(examples),
        "Admin CSV": exports(),
    }
    return {name: list(map(Request, addresses)) for name, addresses in made.items()}
