"""Form fields that take amounts, choices, names and cargo as people type them."""

from planner.fields.amounts import AmountField
from planner.fields.base import ChoiceField, SwitchField, TypedField
from planner.fields.cargo import CargoField
from planner.fields.names import (
    FacilitiesField,
    NameField,
    NamesField,
    PlaceField,
    SuggestingField,
    Suggestion,
    UnclearName,
)

__all__ = [
    "AmountField",
    "CargoField",
    "ChoiceField",
    "FacilitiesField",
    "NameField",
    "NamesField",
    "PlaceField",
    "SuggestingField",
    "Suggestion",
    "SwitchField",
    "TypedField",
    "UnclearName",
]
