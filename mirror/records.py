"""UEX's records as they were sent, and looking them up by id."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from etl.engine.values import BadValueError, json_number, read_number

Record = dict[str, Any]

# Replies hold refused records too, and "1e999999999" would take hours to expand.
TOO_LARGE = 10**18


def number(record: Record, key: str) -> Any:
    """Return a key's value as a number, or 0 if it is absent, negative, huge or not a number."""
    value = record.get(key)
    if type(value) is int:
        return value if 0 < value < TOO_LARGE else 0
    try:
        amount = read_number(value, 0) or 0
    except BadValueError:
        return 0
    return json_number(amount) if amount < TOO_LARGE else 0


def text(record: Record, key: str) -> str:
    """Return a key's value as text, which is empty if the key is absent or null."""
    value = record.get(key)
    return "" if value is None else str(value)


def reported_at(record: Record) -> int:
    """Return the Unix time of a record's latest change, or 0 if it has no date."""
    return int(max(number(record, "date_modified"), number(record, "date_added")))


def newest_of_each(records: Iterable[Record], *keys: str) -> dict[tuple[int, ...], Record]:
    """Return the newest record for each combination of ids, since UEX can list one twice."""
    by_age = sorted(records, key=reported_at)
    return {tuple(number(record, key) for key in keys): record for record in by_age}


class Records:
    """The records of one stored reply get an index for each id that is looked up."""

    def __init__(self, records: list[Record]) -> None:
        self.all = records
        self._indexes: dict[str, dict[int, list[int]]] = {}

    def having(self, key: str, ids: Iterable[int]) -> list[Record]:
        """Return the records whose `key` is one of the ids, in the order of the reply."""
        if key not in self._indexes:
            index = defaultdict(list)
            for position, record in enumerate(self.all):
                index[number(record, key)].append(position)
            self._indexes[key] = dict(index)
        positions = (at for each in set(ids) for at in self._indexes[key].get(each, ()))
        return [self.all[position] for position in sorted(positions)]

    def with_id(self, uex_id: int) -> Record:
        """Return the record with this id, or an empty one if there is none."""
        found = self.having("id", [uex_id]) if uex_id else []
        return found[-1] if found else {}
