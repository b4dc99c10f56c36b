"""Reading the free text of attributes."""

from decimal import Decimal

import pytest

from catalog.queries.spec_values import read_value


@pytest.mark.parametrize(
    ("sent", "unit", "shown", "number"),
    [
        ("+12", "%", "+12%", "12"),
        ("-4.5", "%", "-4.5%", "-4.5"),
        ("12,345", "kg", "12,345 kg", "12345"),
        ("1,234,567", "", "1,234,567", "1234567"),
        ("420000", "", "420,000", "420000"),
        ("2,5", "m", "2.5 m", "2.5"),
        ("0,125", "", "0.125", "0.125"),
        ("65m", "m", "65 m", "65"),
        ("70 deg", "°", "70 deg", "70"),
        ("800-3200", "", "800 to 3,200", "3200"),
        ("0,1/0,3", "", "0.1 / 0.3", "0.3"),
        ("S0", "", "0", "0"),
        ("3xS2", "", "3xS2", None),
        ("Thermal", "IR", "Thermal", None),
        ("9" * 40, "", "9" * 40, None),
    ],
)
def test_a_value_is_shown_and_sorted_as_it_is_meant(sent, unit, shown, number):
    value = read_value(sent, unit)
    assert (value.text, value.number) == (shown, number and Decimal(number))
