"""Every key that UEX sends for each endpoint: those that are 0 when empty, then the null ones."""

from typing import Any


def each(pattern: str, words: str) -> str:
    return " " + " ".join(pattern.format(word) for word in words.split())


def refs(words: str) -> tuple[str, str]:
    """Return the keys of these references' ids, and those of their targets' names."""
    return each("id_{}", words), each("{}_name", words)


def blank(*groups: tuple[str, str]) -> dict[str, Any]:
    zeros, nulls = (" ".join(keys).split() for keys in zip(*groups, strict=True))
    return dict.fromkeys(["id", *zeros, "date_added", "date_modified"], 0) | dict.fromkeys(nulls)


AVAILABLE = "is_available is_available_live is_visible"
RULED = (
    f"{AVAILABLE} is_default id_faction id_jurisdiction",
    "name faction_name jurisdiction_name",
)
PLACE = (
    RULED,
    refs("star_system planet orbit moon"),
    (each("is_{}", "monitored armistice landable decommissioned"), "pad_types"),
    (each("has_{}", "quantum_marker trade_terminal habitation refinery cargo_center clinic"), ""),
    (each("has_{}", "food shops refuel repair gravity loading_dock docking_port"), ""),
    ("has_freight_elevator", ""),
)
ORBIT_FLAGS = "lagrange man_made asteroid planet star jump_point"
TERMINAL_FLAGS = """default_system affinity_influenceable habitation refinery cargo_center medical
    food shop_fps shop_vehicle refuel repair nqa jump_point player_owned auto_load"""
COMMODITY_FLAGS = """extractable mineral raw pure refined refinable harvestable buyable sellable
    temporary illegal volatile_qt volatile_time inert explosive buggy fuel"""
VEHICLE_FLAGS = """addon boarding bomber cargo carrier civilian concept construction datarunner
    docking emp exploration ground_vehicle hangar industrial interdiction loading_dock medical
    military mining passenger qed quantum_capable racing refinery refuel repair research salvage
    scanning science showdown_winner spaceship starter stealth tractor_beam"""
ITEM_FLAGS = "exclusive_pledge exclusive_subscriber exclusive_concierge commodity harvestable"
ENDS = refs("star_system_origin star_system_destination orbit_origin orbit_destination")
PRICES = "price_buy price_buy_avg price_sell price_sell_avg"

BLANKS = {
    "factions": blank(
        ("is_piracy is_bounty_hunting", "name wiki"),
        ("", "ids_star_systems ids_factions_friendly ids_factions_hostile"),
    ),
    "jurisdictions": blank(refs("faction"), (f"{AVAILABLE} is_default", "name nickname wiki")),
    "companies": blank(
        ("is_item_manufacturer is_vehicle_manufacturer", "name nickname wiki industry")
    ),
    "categories": blank(("is_game_related is_mining", "type section name")),
    "star_systems": blank(RULED, ("", "code wiki")),
    "orbits": blank(RULED, refs("star_system"), (each("is_{}", ORBIT_FLAGS), "name_origin code")),
    "planets": blank(RULED, refs("star_system"), ("", "name_origin code")),
    "moons": blank(RULED, refs("star_system planet orbit"), ("", "name_origin code")),
    "cities": blank(*PLACE, ("", "code wiki")),
    "space_stations": blank(*PLACE, refs("city"), ("is_lagrange is_jump_point", "nickname")),
    "outposts": blank(*PLACE, ("", "nickname")),
    "poi": blank(
        *PLACE, refs("space_station city outpost"), ("is_mining_related", "nickname type subtype")
    ),
    "jump_points": blank(ENDS),
    "terminals": blank(
        refs("star_system planet orbit moon space_station outpost city faction company"),
        (f"id_poi mcs max_container_size {AVAILABLE}", "name fullname nickname displayname code"),
        (each("is_{}", TERMINAL_FLAGS), "type game_version contact_url"),
        ("has_loading_dock has_docking_port has_freight_elevator", ""),
        ("", "screenshot screenshot_full screenshot_author"),
    ),
    "orbits_distances": blank(ENDS, ("", "distance game_version star_system_name")),
    "commodities": blank(
        (f"id_parent id_item price_buy price_sell {AVAILABLE}", "uuid name code kind weight_scu"),
        (each("is_{}", COMMODITY_FLAGS), "wiki"),
        ("", each("ids_{}", "star_systems planets moons poi orbits")),
    ),
    "vehicles": blank(
        refs("company"),
        ("id_parent scu mass width height length", "name name_full slug uuid crew pad_type"),
        ("fuel_quantum fuel_hydrogen", "ids_vehicles_loaners container_sizes game_version"),
        (each("is_{}", VEHICLE_FLAGS), each("url_{}", "photo photos store brochure hotsite video")),
    ),
    "items": blank(
        refs("company vehicle"),
        ("id_parent id_category", "name slug section category size uuid color color2 url_store"),
        (each("is_{}", ITEM_FLAGS), "wiki quality screenshot notification game_version"),
    ),
    "commodities_prices_all": blank(
        refs("commodity terminal"),
        (f"{PRICES} status_buy status_sell quality", "container_sizes"),
        (each("scu_{0} scu_{0}_avg", "buy sell sell_stock"), ""),
    ),
    "commodities_raw_prices_all": blank(refs("commodity terminal"), (PRICES, "")),
    "fuel_prices_all": blank(refs("commodity terminal"), ("price_buy price_buy_avg", "")),
    "items_prices_all": blank(
        refs("item terminal"), ("id_category price_buy price_sell", "item_uuid")
    ),
    "vehicles_purchases_prices_all": blank(refs("vehicle terminal"), ("price_buy", "")),
    "vehicles_rentals_prices_all": blank(refs("vehicle terminal"), ("price_rent", "")),
    "categories_attributes": blank(refs("category"), ("is_lower_better", "name description")),
    "items_attributes": blank(
        refs("item category"), ("id_category_attribute", "item_uuid attribute_name value unit")
    ),
    "refineries_methods": blank(("rating_yield rating_cost rating_speed", "name code")),
    "refineries_yields": blank(
        refs("commodity terminal star_system planet orbit moon space_station city outpost poi"),
        ("id_report value value_week value_month", ""),
    ),
}
