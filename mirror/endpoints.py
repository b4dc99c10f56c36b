"""Every endpoint that the mirror serves, with the parameters that UEX documents for it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from etl.steps import STEPS
from mirror import prices, routes, stock_levels, synced, terminals
from mirror.filters import Parameters, Refusal, given
from mirror.snapshot import Snapshot

Answer = Callable[[Snapshot, Parameters], bytes]  # Gives the JSON of a reply's `data`.
MODELS = {step.endpoint: step.model for step in STEPS.values() if step.endpoint}


@dataclass(frozen=True)
class Endpoint:
    answer: Answer
    reads: tuple[str, ...]  # The synced endpoints that it cannot answer without.
    optional: str = ""  # The names of parameters, between spaces.
    # The error status of a call that has none of some parameters, and their names.
    required: Mapping[str, str] = field(default_factory=dict)

    def parameters_in(self, sent: Mapping[str, str]) -> dict[str, str]:
        """Return the parameters that count, or raise a Refusal if a required one is missing."""
        parameters = given(sent, " ".join([*self.required.values(), self.optional]).split())
        for status, names in self.required.items():
            if parameters.keys().isdisjoint(names.split()):
                raise Refusal(status, f"This endpoint needs {' or '.join(names.split())}.")
        return parameters


def as_sent(
    name: str, optional: str = "", *, answer: Answer | None = None, **required: str
) -> dict[str, Endpoint]:
    """Return, under its name, an endpoint that gives a synced reply's records as UEX sent them."""
    return {name: Endpoint(answer or partial(synced.records, name), (name,), optional, required)}


def part_of(price_list: prices.PriceList, **required: str) -> dict[str, Endpoint]:
    """Return, under its name, the endpoint that gives a part of a complete list of prices."""
    reads = (price_list.endpoint, "terminals", prices.LISTS[price_list.good])
    name = price_list.endpoint.removesuffix("_all")
    return {name: Endpoint(price_list.answer, reads, required=required)}


IN_SYSTEM = "id_star_system id_faction id_jurisdiction"
AT_BODY = f"{IN_SYSTEM} id_planet id_orbit id_moon"
BETWEEN_ORBITS = "id_orbit_origin id_orbit_destination"
BETWEEN_SYSTEMS = "id_star_system_origin id_star_system_destination"
BY_TERMINAL_OR_COMMODITY = (
    "id_terminal id_commodity terminal_name terminal_code terminal_slug "
    "commodity_name commodity_code commodity_slug"
)
BY_TERMINAL_OR_VEHICLE = "id_terminal id_vehicle uuid"

ENDPOINTS = {
    # A step's endpoint takes no parameters, unless it is listed again below.
    **{name: as_sent(name)[name] for name in MODELS},
    **as_sent("game_versions", answer=synced.game_versions),
    **as_sent("commodities", answer=synced.commodities),
    **as_sent("companies", "is_item_manufacturer is_vehicle_manufacturer"),
    **as_sent("categories", "type section"),
    **as_sent("categories_attributes", "id_category"),
    **as_sent("orbits", f"{IN_SYSTEM} is_lagrange"),
    **as_sent("planets", f"{IN_SYSTEM} is_lagrange"),
    **as_sent("moons", f"{IN_SYSTEM} id_planet"),
    **as_sent("cities", AT_BODY),
    **as_sent("outposts", AT_BODY),
    **as_sent("space_stations", f"{AT_BODY} id_city"),
    **as_sent("poi", f"{AT_BODY} id_space_station id_city id_outpost"),
    **as_sent("jump_points", f"{BETWEEN_SYSTEMS} {BETWEEN_ORBITS}"),
    **as_sent(
        "orbits_distances",
        BETWEEN_ORBITS,
        missing_id_star_system=f"id_star_system {BETWEEN_SYSTEMS}",
    ),
    **as_sent(
        "terminals",
        "id_star_system id_planet id_orbit id_moon id_space_station id_outpost id_poi id_city "
        "id_faction id_company type name fullname displayname code",
        answer=synced.terminals,
    ),
    **as_sent("vehicles", "id_company"),
    **as_sent(
        "items", requires_id_category_or_id_company_or_uuid="id_category id_company uuid size"
    ),
    **as_sent(
        "items_attributes", requires_id_category_or_id_company_or_uuid="id_item id_category uuid"
    ),
    **part_of(prices.COMMODITIES, missing_required_input=BY_TERMINAL_OR_COMMODITY),
    **part_of(prices.FUELS, missing_required_input=BY_TERMINAL_OR_COMMODITY),
    **part_of(prices.RAW_ORES, requires_id_commodity_or_id_terminal="id_terminal id_commodity"),
    **part_of(prices.ITEMS, requires_id_item_or_id_terminal="id_terminal id_item id_category uuid"),
    **part_of(prices.PURCHASES, requires_id_vehicle_or_id_terminal=BY_TERMINAL_OR_VEHICLE),
    **part_of(prices.RENTALS, requires_id_vehicle_or_id_terminal=BY_TERMINAL_OR_VEHICLE),
    "commodities_prices_history": Endpoint(
        prices.commodities_prices_history,
        ("commodities_prices_all", "terminals", "commodities"),
        "game_version",
        {"missing_id_terminal": "id_terminal", "missing_id_commodity": "id_commodity"},
    ),
    "commodities_routes": Endpoint(
        routes.commodities_routes,
        ("commodities_prices_all", "terminals", "commodities"),
        "id_terminal_destination id_planet_destination id_orbit_destination "
        "id_faction_origin id_faction_destination investment",
        {
            "missing_one_required_inputs": (
                "id_terminal_origin id_planet_origin id_orbit_origin id_commodity"
            )
        },
    ),
    "commodities_status": Endpoint(stock_levels.commodities_status, ()),
    "terminals_distances": Endpoint(
        terminals.terminals_distances,
        ("terminals", "orbits_distances"),
        required={f"missing_id_terminal_{end}": f"id_terminal_{end}" for end in terminals.ENDS},
    ),
}
