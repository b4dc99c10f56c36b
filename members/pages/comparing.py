"""Comparing a few items or ships side by side."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from catalog.models import Vehicle
from catalog.queries.kinds import GOODS
from catalog.queries.specs import STATUS, Entry, Spec
from members import preferences
from members.earnings import Earnings, hourly_earnings
from members.pages.caching import MINUTE, cached
from members.pages.faults import faults_in
from members.pages.site import member_page, show, suggestions, user_of
from members.pages.specs import MOST_COMPARED, cell_of, label_of, name_of, picked_in, sheet_for
from members.reservations.in_force import reservations_stamp
from planner.fields import NameField
from planner.questions.options import at_field, budget_field
from planner.questions.session import SessionQuestion
from toolkit.pages.display import NOTHING, joined, link, shown
from toolkit.permissions import may_view, require_view

NOUNS = {"item": "item", "vehicle": "ship"}
# Four plans take seconds, so the page comes without them and then fetches itself with this.
WITH_EARNINGS = "earnings"


class Row(NamedTuple):
    label: str
    cells: list[tuple[str, bool]]  # Each good's value, and whether it is the best.


class ComparisonForm(forms.Form):
    """This form adds a good by name and, for ships, says where to trade from and with how much."""

    def __init__(self, request: HttpRequest, kind: str) -> None:
        if kind not in NOUNS:
            raise Http404
        require_view(request, GOODS[kind])
        fields: dict[str, forms.Field] = {}
        fields["add"] = NameField([GOODS[kind]], NOUNS[kind], label="Add", hint="Its name")
        usual = {}
        if kind == "vehicle" and may_view(request, *SessionQuestion.needs):
            fields |= {"at": at_field(required=False), "budget": budget_field(required=False)}
            usual = preferences.recall(user_of(request), SessionQuestion)
        super().__init__(usual | request.GET.dict(), label_suffix="")
        self.fields = fields


@member_page
def compare(request: HttpRequest, kind: str) -> HttpResponse:
    form, picked = ComparisonForm(request, kind), picked_in(request)
    form.is_valid()
    if added := form.cleaned_data.get("add"):
        return redirect(address_of(request, [*picked, added.uex_id]))
    sheet = sheet_for(request, kind, uex_id__in=tuple(picked[:MOST_COMPARED]))
    entries = sorted(sheet.entries, key=lambda entry: picked.index(entry.good.uex_id))
    ids = [entry.good.uex_id for entry in entries]
    rows = [spec_row(spec, entries) for spec in sheet.specs if spec != STATUS]
    has_means = form.cleaned_data.get("at") and form.cleaned_data.get("budget") is not None
    earnings = []
    if has_means and entries and WITH_EARNINGS in request.GET:
        earnings = earning_rows(list(earnings_of(request, form, entries)))
    return show(
        request,
        "compare",
        f"Compare {NOUNS[kind]}s",
        kind=kind,
        form=form,
        faults=list(faults_in(form, request.GET)),
        ids=ids,
        heads=[
            (name_of(each), each.good, address_of(request, [n for n in ids if n != own]))
            for each, own in zip(entries, ids, strict=True)
        ],
        rows=rows,
        has_means=has_means,
        earnings=earnings,
        earnings_url=f"{address_of(request, ids)}&{WITH_EARNINGS}",
        most=MOST_COMPARED,
        too_many=max(len(picked) - MOST_COMPARED, 0),
        unknown=len(picked[:MOST_COMPARED]) - len(ids),
    )


@member_page
def suggest(request: HttpRequest, kind: str) -> HttpResponse:
    return suggestions(request, ComparisonForm(request, kind))


def address_of(request: HttpRequest, ids: list[int]) -> str:
    """Return the address of this comparison with other goods in it."""
    query = QueryDict(mutable=True)
    query.setlist("id", [str(each) for each in dict.fromkeys(ids)])
    query.update({name: request.GET[name] for name in ("at", "budget") if name in request.GET})
    return f"{request.path}?{query.urlencode()}"


def spec_row(spec: Spec, entries: list[Entry]) -> Row:
    values = [entry.values.get(spec.key) for entry in entries]
    numbers = [value.number if value and not value.caution else None for value in values]
    cells = zip(map(cell_of, values), best_among(numbers, spec.better), strict=True)
    return Row(label_of(spec), list(cells))


def best_among(numbers: Sequence[Decimal | float | None], better: str | None) -> list[bool]:
    """Return whether each number is the best. None is, unless they differ and one way is better."""
    known = {number for number in numbers if number is not None}
    if not better or len(known) < 2:
        return [False] * len(numbers)
    best = min(known) if better == "lower" else max(known)
    return [number == best for number in numbers]


def earnings_of(
    request: HttpRequest, form: ComparisonForm, entries: list[Entry]
) -> Iterator[Earnings]:
    """Yield each ship's earnings. They are cached one by one, so adding a ship plans only that."""
    user, at, budget = user_of(request), form.data["at"], form.data["budget"]
    ships = Vehicle.objects.in_bulk([entry.good.id for entry in entries])
    vary_on = (user.pk, at, budget, reservations_stamp())
    for ship in (ships[entry.good.id] for entry in entries):
        work_out = partial(hourly_earnings, ship, at, budget, user)
        yield cached(request, work_out, ship.pk, vary_on, seconds=10 * MINUTE)


def earning_rows(earnings: list[Earnings]) -> list[Row]:
    def figure(amount: float | None) -> str:
        return NOTHING if amount is None else shown(round(amount))

    hourly = [
        joined([each.note, link(each.plan_url, "Why?") if each.plan_url else ""])
        if each.profit is None
        else link(each.plan_url, figure(each.profit))
        for each in earnings
    ]
    best = best_among([each.profit for each in earnings], "higher")
    rows = [Row("Earns in an hour (aUEC)", list(zip(hourly, best, strict=True)))]
    if any(each.lean_profit is not None for each in earnings):
        rows.append(Row("On a lean day", [(figure(each.lean_profit), False) for each in earnings]))
    return rows
