"""The prices of chosen goods or terminals, derived from the complete lists that Station syncs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from etl.engine.memo import once
from etl.engine.values import json_number
from etl.uex.envelope import to_json
from mirror import history
from mirror.filters import Parameters, Refusal, id_in, ids_in, select, select_by_number
from mirror.records import Record, Records, number, reported_at, text
from mirror.snapshot import Snapshot
from mirror.terminals import slug_of, terminal_keys

MOST_PRICES = 20_000  # In one reply. All of UEX's commodity prices together are under 3,000.


def zeros(keys: str) -> Record:
    return dict.fromkeys(keys.split(), 0)


def nulls(keys: str) -> Record:
    return dict.fromkeys(keys.split())


def with_statistics(figures: str, kinds: str = "min max avg") -> Record:
    """Return the keys of each figure and of its statistics, all 0."""
    return {
        key: 0
        for figure in figures.split()
        for kind in kinds.split()
        for key in (figure, *(f"{figure}_{kind}{ending}" for ending in history.PERIODS))
    }


# The keys of each reply, with the values that they have when nothing is known.
REPORT = (
    zeros("id id_terminal id_star_system id_planet id_orbit id_moon id_city id_outpost id_poi")
    | nulls("star_system_name planet_name orbit_name moon_name")
    | nulls("space_station_name outpost_name city_name")
    | {"terminal_name": "", "terminal_code": "", "game_version": "", "date_added": 0}
)
PRICE = REPORT | zeros("date_modified faction_affinity terminal_is_player_owned")
COMMODITY = (
    zeros("id_commodity id_faction")
    | nulls("poi_name faction_name")
    | dict.fromkeys(["commodity_name", "commodity_code", "commodity_slug", "terminal_slug"], "")
)
VEHICLE = PRICE | zeros("id_vehicle id_report")
PAST_REPORT = (
    REPORT
    | COMMODITY
    | zeros("price_buy price_sell scu_buy scu_sell scu_sell_stock status_buy status_sell quality")
)


@once
def commodity_keys(snapshot: Snapshot, uex_id: int) -> Record:
    commodity = snapshot.records("commodities").with_id(uex_id)
    return {
        "commodity_name": text(commodity, "name"),
        "commodity_code": text(commodity, "code"),
        "commodity_slug": slug_of(commodity),
    }


@once
def item_keys(snapshot: Snapshot, uex_id: int) -> Record:
    item = snapshot.records("items").with_id(uex_id)
    ids = {key: number(item, key) for key in ("id_parent", "id_category", "id_vehicle")}
    return ids | {"item_name": text(item, "name"), "item_wiki": item.get("wiki")}


GOOD_KEYS = {"commodity": commodity_keys, "item": item_keys}
LISTS = {
    "terminal": "terminals",
    "commodity": "commodities",
    "item": "items",
    "vehicle": "vehicles",
}


@once
def searchable(snapshot: Snapshot, kind: str) -> Records:
    """Return the terminals or goods with just the keys that a price can be asked for by."""
    return Records(
        [
            {key: record.get(key) for key in ("id", "code", "uuid")}
            # The complete lists call a terminal by its nickname.
            | {"name": f"{text(record, 'name')}\n{text(record, 'nickname')}"}
            | {"slug": slug_of(record)}
            for record in snapshot.records(LISTS[kind]).all
        ]
    )


@dataclass(frozen=True)
class PriceList:
    """A price list answers calls for a part of one of UEX's complete lists of prices."""

    endpoint: str
    good: str
    blank: Record  # Every key of a reply, with the value that it has when nothing is known.
    has_history: bool = False

    def answer(self, snapshot: Snapshot, parameters: Parameters) -> bytes:
        prices = select_by_number(snapshot.records(self.endpoint), self.ids(snapshot, parameters))
        if len(prices) > MOST_PRICES:
            message = f"Over {MOST_PRICES:,} prices match. Ask for fewer, or for {self.endpoint}."
            raise Refusal("too_many_results", message)
        return b"[%b]" % b",".join(map(to_json, self.in_full(snapshot, prices)))

    def ids(self, snapshot: Snapshot, parameters: Parameters) -> dict[str, set[int]]:
        """Return the ids that the parameters allow, by the key of a price that holds them."""
        allowed: dict[str, set[int]] = {}
        for name, value in parameters.items():
            if name.startswith("id_"):
                key, ids = name, ids_in(parameters, name)
            else:
                kind, by = (self.good, name) if name == "uuid" else name.split("_")
                matches = select(searchable(snapshot, kind), {by: value})
                key, ids = f"id_{kind}", {number(match, "id") for match in matches}
            allowed[key] = allowed.get(key, ids) & ids
        return allowed

    def in_full(self, snapshot: Snapshot, prices: list[Record]) -> Iterator[Record]:
        """Yield each price with all its keys. What UEX sent wins over what is worked out here."""
        statistics: Iterable[Record] = [{}] * len(prices)
        if self.has_history:
            statistics = history.statistics_of(snapshot, prices)
        for price, worked_out in zip(prices, statistics, strict=True):
            terminal = terminal_keys(snapshot, number(price, "id_terminal"))
            version = {"game_version": history.versions_in(snapshot).at(reported_at(price))}
            # The complete lists have a terminal's short name, and these endpoints its long one.
            name = {"terminal_name": terminal["terminal_name"] or None}
            good = self.good_keys(snapshot, number(price, f"id_{self.good}"))
            yield filled(self.blank, terminal, good, version, worked_out, price, name)

    def good_keys(self, snapshot: Snapshot, uex_id: int) -> Record:
        return GOOD_KEYS[self.good](snapshot, uex_id) if self.good in GOOD_KEYS else {}


def filled(blank: Record, *sources: Record) -> Record:
    """Return the blank record's keys, each with the last value that any of the sources gives it."""
    record = blank.copy()
    for source in sources:
        for key, value in source.items():
            if value is not None and key in record:
                record[key] = value
    return record


COMMODITIES = PriceList(
    "commodities_prices_all",
    "commodity",
    PRICE
    | COMMODITY
    | with_statistics("price_buy price_sell scu_buy scu_sell status_buy status_sell quality")
    | with_statistics("scu_sell_stock", "avg")
    | zeros("price_buy_users price_buy_users_rows price_sell_users price_sell_users_rows")
    | zeros("scu_buy_users scu_buy_users_rows scu_sell_users scu_sell_users_rows")
    | zeros("volatility_buy volatility_price_buy volatility_scu_buy")
    | zeros("volatility_sell volatility_price_sell volatility_scu_sell")
    | {"container_sizes": "", "terminal_mcs": 0},
    has_history=True,
)
RAW_ORES = PriceList(
    "commodities_raw_prices_all",
    "commodity",
    PRICE | COMMODITY | with_statistics("price_buy price_sell"),
)
FUELS = PriceList(
    "fuel_prices_all",
    "commodity",
    PRICE | COMMODITY | with_statistics("price_buy") | zeros("terminal_mcs"),
)
ITEMS = PriceList(
    "items_prices_all",
    "item",
    PRICE
    | zeros("id_item id_parent id_category id_vehicle id_faction")
    | with_statistics("price_buy price_sell durability")
    | {"item_name": "", "item_wiki": None},
)
PURCHASES = PriceList(
    "vehicles_purchases_prices_all", "vehicle", VEHICLE | with_statistics("price_buy")
)
RENTALS = PriceList(
    "vehicles_rentals_prices_all",
    "vehicle",
    VEHICLE | with_statistics("price_rent") | nulls("poi_name"),
)


def commodities_prices_history(snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return one commodity's reports at one terminal in one game version, newest first."""
    pair = id_in(parameters, "id_terminal"), id_in(parameters, "id_commodity")
    version = parameters.get("game_version", history.versions_in(snapshot).live)
    reports = history.reports_in_version(snapshot, pair, version)
    if not reports:  # The ids may be any at all, and must not fill the snapshot with names.
        return b"[]"
    names = terminal_keys(snapshot, pair[0]) | commodity_keys(snapshot, pair[1])
    blank = filled(PAST_REPORT, names, {"game_version": version})
    blank |= {"id_terminal": pair[0], "id_commodity": pair[1]}
    figures = ({key: json_number(value) for key, value in report.items()} for report in reports)
    return to_json([blank | each for each in figures])
