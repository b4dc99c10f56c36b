"""A member's watches, in the API. They are checked by the form that the page uses."""

from decimal import Decimal
from typing import Any, Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router, Status
from ninja.errors import HttpError, ValidationError
from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from catalog.api.lookup import as_uuid, find_among
from catalog.api.offers import reference_to, require_offers
from catalog.queries.kinds import GOODS, LOCATIONS, named
from members.accounts import lock_account
from members.alerts import watches
from members.alerts.forms import WatchForm
from members.alerts.wording import in_words
from members.api import Refusal, member_calling, refusals
from members.models import Channel, Watch
from toolkit.api.access import OPERATORS
from toolkit.api.errors import fault, refuse
from toolkit.api.formats import ListQuery, listed
from toolkit.api.rows import Reference

router = Router(tags=["watches"], auth=OPERATORS)

Kind = Literal["above", "below", "stock"]
NAMED_TABLES = {"good": list(GOODS.values()), "place": list(LOCATIONS.values())}


class ChannelRow(BaseModel, from_attributes=True):
    """A channel's address is a secret, so only its name is shown."""

    id: int
    name: str


class WatchRow(BaseModel):
    id: int
    good: Reference
    good_kind: str
    kind: Kind
    price: float | None
    place: Reference | None
    channel: ChannelRow
    is_met: bool = Field(description="The condition was true when prices last changed.")
    can_fire: bool
    standing: str = Field(description="Today's price or stock, or why the watch cannot fire.")


class WatchFields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    good: str | None = Field(None, description="A name or a UUID.")
    kind: str | None = Field(
        None, description="`above` (sells above), `below` (costs below) or `stock` (is in stock)."
    )
    price: StrictInt | StrictFloat | str | None = Field(None, description='Such as 7000 or "7k".')
    place: str | None = Field(None, description="A name or a UUID. Null is anywhere.")
    channel: StrictInt | str | None = Field(
        None, description="A name or an id from /api/channels. It is optional if there is only one."
    )


def watcher(request: HttpRequest) -> User:
    """Return the calling member, who must be allowed to see the prices that a watch reports."""
    member = member_calling(request)
    require_offers(request, *GOODS)
    return member


def own_watches(request: HttpRequest) -> QuerySet[Watch]:
    return watches.watches().filter(owner=watcher(request)).order_by("pk")


def own_watch(request: HttpRequest, pk: int) -> Watch:
    watch = own_watches(request).filter(pk=pk).first()
    if watch is None:
        raise HttpError(404, f"You have no watch {pk}.")
    return watch


def watch_rows(own: list[Watch]) -> list[dict[str, Any]]:
    return [
        {
            "id": row.watch.pk,
            "good": reference_to(named(row.watch.good)),
            "good_kind": row.watch.good_kind,
            "kind": row.watch.kind,
            "price": row.watch.price,
            "place": reference_to(row.place),
            "channel": {"id": row.watch.channel_id, "name": row.watch.channel.name},
            "is_met": row.watch.is_met,
            "can_fire": not row.cannot_fire and row.watch.channel.for_members,
            "standing": row.standing,
        }
        for row in in_words(own)
    ]


def as_typed(field: str, value: Any) -> str:
    """Return a value from a request's body as the page's form would be sent it."""
    if field == "price" and isinstance(value, float | Decimal):
        return f"{value:.4f}"  # With three decimals, the form would ask whether they are thousands.
    text = "" if value is None else str(value).strip()
    if field in NAMED_TABLES and as_uuid(text):
        return find_among(NAMED_TABLES[field], field, text, field, source="body").reference
    return text.lower() if field == "kind" else text


def channel_meant(given: int | str | None) -> int:
    """Return the id of the channel with this name or id, or of the only one if none is given."""
    names = dict(Channel.objects.filter(for_members=True).values_list("pk", "name"))
    typed = "" if given is None else str(given).strip().casefold()
    by_name = [pk for pk, name in names.items() if typed in ("", name.casefold())]
    by_id = [pk for pk in names if typed == str(pk)]
    found = by_id if isinstance(given, int) else by_name or by_id
    if len(found) != 1:
        choices = f"Name one of these: {', '.join(names.values())}."
        message = choices if names else "There is no channel yet. Ask an operator to add one."
        raise refuse("channel", message, source="body")
    return found[0]


def save(owner: User, fields: dict[str, Any], pk: int | None = None) -> dict[str, Any]:
    """Save a new watch, or replace the one with this id, and return its row."""
    fields = fields | {"channel": channel_meant(fields["channel"])}
    typed = {name: as_typed(name, value) for name, value in fields.items()}
    form = WatchForm(typed)
    if not form.is_valid():
        errors = ((name, str(text)) for name, texts in form.errors.items() for text in texts)
        raise ValidationError([fault(name, text, source="body") for name, text in errors])
    watch = form.watch(owner=owner, pk=pk)
    with refusals():
        watches.start(watch)
    return watch_rows([watch])[0]


@router.get("/channels", response=list[ChannelRow], operation_id="list_channels")
def list_channels(request: HttpRequest, query: Query[ListQuery]) -> Any:
    """List the channels to which a watch's alerts can be sent."""
    member_calling(request)
    return listed(query, "channels", ChannelRow, Channel.objects.filter(for_members=True))


@router.get("/watches", response=list[WatchRow], operation_id="list_watches")
def list_your_watches(request: HttpRequest, query: Query[ListQuery]) -> Any:
    return listed(query, "watches", WatchRow, watch_rows(list(own_watches(request))))


@router.post(
    "/watches", response={201: WatchRow, 400: Refusal, 409: Refusal}, operation_id="add_watch"
)
def add_a_watch(request: HttpRequest, given: WatchFields) -> Any:
    """Get one alert each time that a condition turns true. 409 if you have it, or too many."""
    return Status(201, save(watcher(request), dict(given)))


@router.get("/watches/{watch_id}", response=WatchRow, operation_id="read_watch")
def read_a_watch(request: HttpRequest, watch_id: int) -> Any:
    return watch_rows([own_watch(request, watch_id)])[0]


@router.patch(
    "/watches/{watch_id}",
    response={200: WatchRow, 400: Refusal, 409: Refusal},
    operation_id="change_watch",
)
def change_a_watch(request: HttpRequest, watch_id: int, given: WatchFields) -> Any:
    """Change the fields that are given. If it is then met already, it waits for the next time."""
    with transaction.atomic():
        lock_account(member_calling(request))  # So that two changes at once both take effect.
        old = own_watch(request, watch_id)
        fields = {"good": old.good_id, "kind": old.kind, "price": old.price, "place": old.place}
        fields |= {"channel": old.channel_id, **given.model_dump(exclude_unset=True)}
        return save(old.owner, fields, old.pk)


@router.delete("/watches/{watch_id}", response={204: None}, operation_id="remove_watch")
def remove_a_watch(request: HttpRequest, watch_id: int) -> Any:
    own_watch(request, watch_id).delete()
    return Status(204, None)
