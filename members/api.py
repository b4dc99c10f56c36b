"""Claims and marks, for members' own tools. None of it is ever public."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any, Literal

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja import Router, Schema, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field

from catalog.models import CommodityPrice
from members import accounts, runs
from members.flights import Flight, OfferToMark
from members.models import Claim, Mark
from toolkit.api.access import OPERATORS, owner_finders
from toolkit.permissions import TAKE_PART, UNRESTRICTED, require_view

router = Router(tags=["shared runs"], auth=OPERATORS)
owner_finders.append(accounts.owner_of)


class Refusal(BaseModel):
    detail: str


class SharedOffer(Schema):
    terminal: int = Field(validation_alias="terminal.uex_id")
    terminal_name: str = Field(validation_alias="terminal.name")
    commodity: int = Field(validation_alias="commodity.uex_id")
    name: str = Field(validation_alias="commodity.name")
    side: Literal["buy", "sell"]


class SharedCargo(SharedOffer):
    scu: int


class Shared(Schema):
    id: int
    by: str = Field(validation_alias="owner.username")
    until: datetime = Field(validation_alias="ends_at")


class SharedClaim(Shared):
    cargo: list[SharedCargo]


class SharedMark(SharedOffer, Shared):
    pass


def member_calling(request: HttpRequest) -> User:
    if getattr(request, "auth", None) == UNRESTRICTED:
        raise PermissionDenied("STATION_API_TOKEN has no owner. Send a member's own token.")
    if not (isinstance(request.user, User) and request.user.has_perm(TAKE_PART)):
        raise PermissionDenied(f"This needs the permission {TAKE_PART}.")
    return request.user


@contextmanager
def refusals() -> Iterator[None]:
    try:
        yield
    except runs.NoSuchOfferError as error:
        raise HttpError(404, str(error)) from None
    except (runs.TakenError, accounts.LimitError) as error:
        raise HttpError(409, str(error)) from None


def remove(request: HttpRequest, model: type[Claim] | type[Mark], pk: int) -> Status[None]:
    removed, _ = runs.removable_by(member_calling(request), model).filter(pk=pk).delete()
    if not removed:
        raise HttpError(404, f"You have no {model._meta.verbose_name} {pk}.")
    return Status(204, None)


@router.get("/claims", response=list[SharedClaim], operation_id="list_claims")
def list_claims(request: HttpRequest) -> Any:
    """The runs that are being flown."""
    require_view(request, CommodityPrice)
    return runs.claims_in_full()


@router.post(
    "/claims", response={201: SharedClaim, 400: Refusal, 409: Refusal}, operation_id="claim_run"
)
def claim_a_run(request: HttpRequest, flight: Flight) -> Any:
    """Take a run's stock and room out of everyone else's plans. 409 if too little is left."""
    with refusals():
        return Status(201, runs.claim(member_calling(request), flight.cargo(), flight.minutes))


@router.delete("/claims/{claim_id}", response={204: None}, operation_id="end_claim")
def end_a_claim(request: HttpRequest, claim_id: int) -> Any:
    return remove(request, Claim, claim_id)


@router.get("/marks", response=list[SharedMark], operation_id="list_marks")
def list_marks(request: HttpRequest) -> Any:
    """The offers that members found sold out or full."""
    require_view(request, CommodityPrice)
    return runs.current_marks()


@router.post(
    "/marks", response={201: SharedMark, 400: Refusal, 409: Refusal}, operation_id="mark_offer"
)
def mark_an_offer(request: HttpRequest, offer: OfferToMark) -> Any:
    """Take an offer out of all plans, until UEX has a newer report or for two hours."""
    with refusals():
        return Status(201, runs.mark(member_calling(request), offer.key()))


@router.delete("/marks/{mark_id}", response={204: None}, operation_id="remove_mark")
def take_back_a_mark(request: HttpRequest, mark_id: int) -> Any:
    return remove(request, Mark, mark_id)
