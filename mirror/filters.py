"""Reading a call's parameters, and choosing the records that they ask for."""

import re
from collections.abc import Iterable, Mapping
from html import unescape

from mirror.records import Record, Records, number, text

Parameters = Mapping[str, str]  # Those that the endpoint knows and that were given a value.
IDS = re.compile(r"[0-9]{1,18}(\s*,\s*[0-9]{1,18})*,?")
FLAGS = {"0": 0, "1": 1, "false": 0, "true": 1}


class Refusal(Exception):
    """A refusal gives a call one of UEX's error statuses in place of data."""

    def __init__(self, status: str, message: str, code: int = 400) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def given(sent: Mapping[str, str], known: Iterable[str]) -> dict[str, str]:
    """Return the known parameters that have a value. To UEX's clients an id of 0 means none."""
    values = {name: sent.get(name, "").strip() for name in known}
    return {
        name: value
        for name, value in values.items()
        if value and not (name.startswith("id_") and value == "0")
    }


def ids_in(parameters: Parameters, name: str) -> set[int]:
    if not IDS.fullmatch(parameters[name]):
        raise Refusal(f"invalid_{name}", f"{name} takes an id, or several between commas.")
    return {int(digits) for digits in re.findall("[0-9]+", parameters[name])}


def id_in(parameters: Parameters, name: str) -> int:
    first, *others = ids_in(parameters, name)
    if others:
        raise Refusal(f"invalid_{name}", f"{name} takes one id here.")
    return first


def flag_in(parameters: Parameters, name: str) -> int:
    try:
        return FLAGS[parameters[name].lower()]
    except KeyError:
        raise Refusal(f"invalid_{name}", f"{name} takes 0 or 1.") from None


def plain(value: str) -> str:
    """Return text as it is compared. Some of UEX's names hold HTML entities or end in a space."""
    return unescape(value).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").strip().casefold()


def select(records: Records, parameters: Parameters) -> list[Record]:
    """Return the records that match every parameter, each of which is named for a key.

    Ids and flags match by number, names by any part, and other text as a whole, in any case.
    """
    ids = {name: ids_in(parameters, name) for name in parameters if name.startswith("id_")}
    flags = {name: {flag_in(parameters, name)} for name in parameters if name.startswith("is_")}
    numbers = ids | flags
    texts = {name: plain(value) for name, value in parameters.items() if name not in numbers}
    found = select_by_number(records, numbers)
    for key, wanted in texts.items():
        if key.endswith("name"):
            found = [record for record in found if wanted in plain(text(record, key))]
        else:
            found = [record for record in found if wanted == plain(text(record, key))]
    return found


def select_by_number(records: Records, wanted: Mapping[str, set[int]]) -> list[Record]:
    """Return the records whose value of each key is among those wanted for it."""
    if not wanted:
        return records.all
    first, *others = wanted
    found = records.having(first, wanted[first])
    for key in others:
        found = [record for record in found if number(record, key) in wanted[key]]
    return found
