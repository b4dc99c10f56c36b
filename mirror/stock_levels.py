"""What `status_buy` and `status_sell` mean, which UEX serves as `commodities_status`."""

from etl.uex.envelope import to_json
from mirror.filters import Parameters
from mirror.records import Record
from mirror.snapshot import Snapshot

# From level 1 to 7: the names, the abbreviation, and the percentage of a full store at its top.
LEVELS = [
    ("Out of Stock (Empty)", "Out Stock", "OS", 14),
    ("Very Low Inventory", "Very Low", "VL", 28),
    ("Low Inventory", "Low", "LO", 43),
    ("Medium Inventory", "Medium", "ME", 57),
    ("High Inventory", "High", "HI", 71),
    ("Very High Inventory", "Very High", "VH", 85),
    ("Maximum Inventory (Full)", "Maximum", "MA", 100),
]
NO_DEMAND = ("No Demand (Full)", "No Demand", "ND", 100)
COLOURS = ["red", "red", "orange", "blue", "blue", "green", "green"]  # From worst to best.


def commodities_status(snapshot: Snapshot, parameters: Parameters) -> bytes:
    """Return the levels of each side. A full store is good to buy from and bad to sell to."""
    selling = described([*LEVELS[:-1], NO_DEMAND], COLOURS[::-1])
    return to_json({"buy": described(LEVELS, COLOURS), "sell": selling})


def described(levels: list[tuple[str, str, str, int]], colours: list[str]) -> list[Record]:
    records, start = [], 0
    for index, (name, short, abbreviation, end) in enumerate(levels):
        records.append(
            {
                "code": index + 1,
                "name": name,
                "name_short": short,
                "name_abbr": abbreviation,
                "percentage": f"{start}-{end}%",
                "percentage_start": start,
                "percentage_end": end,
                "colors": colours[index],
            }
        )
        start = end + 1
    return records
