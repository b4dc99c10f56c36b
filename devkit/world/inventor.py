"""Adding seeded records to a world."""

import random
import time
from typing import Any

from devkit.world.wire import BLANKS

Record = dict[str, Any]
World = dict[str, Any]  # By endpoint: a list of records, or the one object of game_versions.

DAY = 86_400
VERSION = "1.4"
LIVE = {"is_available": 1, "is_available_live": 1, "is_visible": 1}
SYLLABLES = [start + vowel for start in "bdfghklmnprstvz" for vowel in ("a", "e", "ir", "ol", "un")]


class Inventor(random.Random):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.world: World = {endpoint: [] for endpoint in BLANKS}
        self.today = int(time.time()) // DAY * DAY  # Prices are as old as real ones on any day.

    def add(self, endpoint: str, **values: Any) -> Record:
        """Add a record and return it.

        A value that is a record becomes a reference, so `orbit=` sets id_orbit and orbit_name.
        """
        records = self.world[endpoint]
        record = BLANKS[endpoint] | {"id": len(records) + 1, "date_added": 1_700_000_000}
        for key, value in values.items():
            if isinstance(value, dict):
                record[f"id_{key}"] = value["id"]
                key, value = key if key in record else f"{key}_name", value["name"]
            if key in record:
                record[key] = value
        records.append(record)
        return record

    def name(self, words: int = 1) -> str:
        made = ("".join(self.choices(SYLLABLES, k=self.randint(2, 3))) for _ in range(words))
        return " ".join(made).title()

    def named(self, endpoint: str, words: int = 1, /, **values: Any) -> Record:
        """Add and return a record with a name, the keys made from it, and some flags set."""
        name = values.pop("name", None) or self.name(words)
        slug = name.lower().replace(" ", "-")
        made: Record = {
            key: int(self.random() < 0.2)
            for key in BLANKS[endpoint]
            if key.startswith(("is_", "has_")) and key not in LIVE
        }
        made |= dict.fromkeys(("name", "nickname", "displayname", "fullname", "name_full"), name)
        made |= {"code": name[:4].upper(), "slug": slug, "game_version": VERSION}
        return self.add(endpoint, **made | {"wiki": f"https://wiki.example/{slug}"} | values)

    def priced(self, endpoint: str, **values: Any) -> Record:
        averages = {f"{key}_avg": value for key, value in values.items() if isinstance(value, int)}
        age = int(self.expovariate(1 / (2 * DAY)))
        return self.add(endpoint, **values, **averages, date_modified=self.today - age)

    def near(self, price: float, low: float = 0.9, high: float = 1.1) -> int:
        return max(1, round(price * self.uniform(low, high)))
