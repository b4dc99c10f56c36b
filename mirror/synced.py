"""The endpoints that Station syncs, which give their records as UEX sent them."""

from etl.models import CommodityCategoryMap
from etl.sync.replies import stored_json
from etl.uex.envelope import to_json
from mirror.filters import Parameters, Refusal, plain, select
from mirror.records import Record, number, text
from mirror.snapshot import Snapshot

TERMINAL_TYPES = {
    *("commodity", "commodity_raw", "item", "fuel"),
    *("vehicle_buy", "vehicle_rent", "refinery", "refinery_audit"),
}
# The parameters that are not named for the key that they match.
KEYS = {
    "items_attributes": {"uuid": "item_uuid"},
    "orbits_distances": {"id_star_system": "id_star_system_origin"},
}


def records(endpoint: str, snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return the JSON of the endpoint's records that match the parameters."""
    if not parameters:
        return stored_json(endpoint)
    keys = KEYS.get(endpoint, {})
    by_key = {keys.get(name, name): value for name, value in parameters.items()}
    found = select(snapshot.records(endpoint), by_key)
    # A stored reply joins several calls, and UEX can give one record to more than one of them.
    return b"[%b]" % b",".join(dict.fromkeys(map(to_json, found)))


def game_versions(snapshot: Snapshot, parameters: Parameters) -> bytes:
    return to_json(next(iter(snapshot.records("game_versions").all), None))


def terminals(snapshot: Snapshot, parameters: Parameters) -> bytes:
    if "type" in parameters:
        listed = {plain(text(record, "type")) for record in snapshot.records("terminals").all}
        if plain(parameters["type"]) not in (types := TERMINAL_TYPES | listed - {""}):
            raise Refusal("invalid_type", f"type takes one of {', '.join(sorted(types))}.")
    return records("terminals", snapshot, parameters)


def commodities(snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return the commodities, with `id_category` on those that an operator has given one."""
    mapped = CommodityCategoryMap.objects.values_list("commodity__uex_id", "category__uex_id")
    categories: dict[int, Record] = {uex_id: {"id_category": of} for uex_id, of in mapped}
    sent = snapshot.records("commodities").all
    return to_json([record | categories.get(number(record, "id"), {}) for record in sent])
