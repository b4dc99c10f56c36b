"""The lists that the page for spreadsheet links offers, and the form for one list's filters."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError

from catalog.models import PAD_SIZES, Commodity, Item, StarSystem, Terminal, Vehicle
from catalog.queries.kinds import Named
from members.sheets.links import LONGEST_ADDRESS, ListError, list_address, with_added
from planner.fields import ChoiceField, NameField, NamesField, SwitchField
from planner.question import location_field


def side_field(other: str) -> ChoiceField:
    choices = {"": f"Buy or {other}", "buy": "Buy", other: other.title()}
    return ChoiceField(choices, label="Where I can")


def goods_field(table: Any, noun: str, label: str) -> NamesField:
    return NamesField([table], noun, label=label, hint="All of them")


COMMODITIES = goods_field(Commodity, "commodity", "Commodities")
PLACE = location_field(label="Within", hint="Anywhere")
SYSTEM = NameField([StarSystem], "star system", label="Star system", hint="Any")
PAD = ChoiceField({"": "Any"} | {size: size for size in PAD_SIZES}, label="Pad size")
LEFT_OUT = SwitchField(label="Also stale, suspect and sold-out offers")
LIVE = SwitchField(label="Only those in the live game")
HISTORY = {
    "commodity": NameField([Commodity], "commodity", label="Commodity", required=True),
    "terminal": NameField([Terminal], "terminal", label="Terminal", hint="All of them"),
    "since": forms.DateField(required=False, widget=forms.DateInput({"type": "date"})),
}
# Google Sheets refuses a large file, and there are many offers for items.
ITEM_COLUMNS = "good,side,price,terminal,reported_at"
HISTORY_COLUMNS = (
    "reported_at,commodity,commodity.uex_id,terminal,terminal.uex_id,price_buy,price_sell,"
    "scu_buy,scu_sell,scu_sell_stock,status_buy,status_sell"
)


@dataclass(frozen=True)
class SheetList:
    title: str
    about: str
    address: str  # A field whose name is in braces fills that part. The others are parameters.
    fields: dict[str, forms.Field]


LISTS = {
    "commodity-prices": SheetList(
        "Commodity prices",
        "Prices, stock and room at every terminal.",
        "offers?kind=commodity",
        {"good": COMMODITIES, "place": PLACE, "side": side_field("sell"), "pad": PAD}
        | {"include_left_out": LEFT_OUT},
    ),
    "item-prices": SheetList(
        "Item prices",
        "Components, weapons, armour and the rest.",
        f"offers?kind=item&columns={ITEM_COLUMNS}",
        {"good": goods_field(Item, "item", "Items"), "place": PLACE, "side": side_field("sell")},
    ),
    "ship-prices": SheetList(
        "Ship prices",
        "Where ships are sold and rented.",
        "offers?kind=vehicle",
        {"good": goods_field(Vehicle, "ship", "Ships"), "place": PLACE, "side": side_field("rent")},
    ),
    "moves": SheetList(
        "Price moves",
        "What has changed in the last 24 hours.",
        "moves",
        {"good": COMMODITIES, "place": PLACE, "side": side_field("sell")},
    ),
    "daily-prices": SheetList(
        "Daily prices",
        "One commodity's usual and best price, day by day.",
        "commodities/{commodity}/daily-prices",
        HISTORY,
    ),
    "history": SheetList(
        "Price history",
        "Every report of one commodity.",
        f"commodities/{{commodity}}/history?columns={HISTORY_COLUMNS}",
        HISTORY,
    ),
    "commodities": SheetList(
        "Commodities", "Their codes, kinds and legality.", "commodities", {"live": LIVE}
    ),
    "ships": SheetList("Ships", "Their holds, crews and pad sizes.", "vehicles", {}),
    "terminals": SheetList(
        "Terminals",
        "Where they are, and what they offer.",
        "terminals",
        {"system": SYSTEM, "pad": PAD, "live": LIVE},
    ),
    "claims": SheetList("Claims", "The cargo that members are flying now.", "claims", {}),
    "flights": SheetList("My flights", "What you planned and earned.", "flights/log", {}),
    "other": SheetList(
        "Another list",
        "Any list of the API, by its address.",
        "",
        {
            "address": forms.CharField(
                max_length=LONGEST_ADDRESS,
                widget=forms.TextInput({"placeholder": "/api/outposts?system=Stanton"}),
            )
        },
    ),
}


class FiltersForm(forms.Form):
    """This form reads one list's filters, and gives the list's address and a name for it."""

    def __init__(self, chosen: SheetList, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.chosen, self.fields = chosen, deepcopy(chosen.fields)

    def clean_address(self) -> str:
        try:
            return list_address(self.cleaned_data["address"])
        except ListError as error:
            raise ValidationError(str(error)) from None

    def given(self) -> dict[str, tuple[Any, ...]]:
        """Return the values of each field that was filled in."""
        filled = ((name, value) for name, value in self.cleaned_data.items() if value)
        return {name: value if isinstance(value, tuple) else (value,) for name, value in filled}

    def address(self) -> str:
        """Return the list's address, with the filters that were filled in."""
        if not self.chosen.address:
            return str(self.cleaned_data["address"])
        address, parameters = self.chosen.address, []
        for name, values in self.given().items():
            texts = [str(value.id if isinstance(value, Named) else value) for value in values]
            if f"{{{name}}}" in address:
                address = address.format_map({name: texts[0]})
            else:
                parameters += [(name, text) for text in texts]
        return list_address(with_added(address, urlencode(parameters)))

    def description(self) -> str:
        """Return the list and its filters as they were understood."""
        parts = [self.chosen.title]
        for name, values in self.given().items():
            label = str(self[name].label)
            words = ", ".join(
                each.name if isinstance(each, Named) else str(each) for each in values
            )
            parts.append(label if values[0] is True else f"{label}: {words}")
        return ". ".join(parts)
