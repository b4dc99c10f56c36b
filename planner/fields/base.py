"""The text field that the others build on, and the fields for choices and switches."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from toolkit.matching import LONGEST_QUERY, squeezed

SWITCHES = dict.fromkeys(["on", "true", "1", "yes"], True)
SWITCHES |= dict.fromkeys(["off", "false", "0", "no", ""], False)


class TypedField(forms.CharField):
    """This field reads text into a value. Left blank, it gives its `initial`."""

    longest = LONGEST_QUERY

    def __init__(self, *, required: bool = False, hint: str = "", **options: Any) -> None:
        """Make the field. A page shows the `hint` in it while it is empty."""
        super().__init__(required=required, max_length=self.longest, **options)
        if hint:
            self.widget.attrs["placeholder"] = hint

    def clean(self, value: Any) -> Any:
        typed = self.tidy(super().clean(value))
        return self.read(typed) if typed else self.initial

    def tidy(self, text: str) -> str:
        """Return the text as `read` takes it, which is with single spaces."""
        return " ".join(text.split())

    def read(self, typed: str) -> Any:
        raise NotImplementedError


class ChoiceField(TypedField):
    def __init__(self, choices: dict[str, str], **options: Any) -> None:
        super().__init__(widget=forms.Select(choices=choices.items()), **options)
        self.by_spelling = {squeezed(choice): choice for choice in choices if choice}

    def read(self, typed: str) -> str:
        if choice := self.by_spelling.get(squeezed(typed)):
            return choice
        raise ValidationError(f"“{typed}” is not one of {', '.join(self.by_spelling.values())}.")

    def prepare_value(self, value: Any) -> Any:
        """Return the choice that a page selects, however its address spelt it."""
        return self.by_spelling.get(squeezed(str(value)), value)


class Switch(forms.CheckboxInput):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Any:
        """Return on, off, or the text if it is neither. Django would take "no" for on."""
        typed = str(data.get(name) or "").strip().lower()
        return SWITCHES.get(typed, typed)


class SwitchField(forms.BooleanField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=Switch, **options)

    def to_python(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise ValidationError(f"“{value}” is not true or false.")
        return value
