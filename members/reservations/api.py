"""Claims and marks, for members' own tools. None of it is ever public."""

from datetime import datetime
from typing import Any, Literal, Self

from django.http import HttpRequest
from ninja import Query, Router, Schema, Status
from ninja.errors import HttpError
from pydantic import BaseModel, Field, model_validator

from catalog.models import CommodityPrice
from members.accounts import removable_by
from members.api import Refusal, member_calling, refusals
from members.flights import service
from members.flights.written import WrittenPlan, quantities, require_flyable
from members.kiosk import OfferToMark
from members.models import Mark
from members.reservations.claims import claims_in_full, make_claim
from members.reservations.marks import current_marks, make_mark
from members.reservations.offers import offers_for
from toolkit.api.access import OPERATORS
from toolkit.api.formats import ListQuery, listed
from toolkit.permissions import require_view

router = Router(tags=["claims and marks"], auth=OPERATORS)


class RunToClaim(BaseModel):
    """Send one of a plan's `trades` or `sessions` as it was given. A sale goes as a `session`."""

    trade: WrittenPlan | None = None
    session: WrittenPlan | None = None

    @model_validator(mode="after")
    def is_one_plan(self) -> Self:
        if bool(self.trade) == bool(self.session):
            raise ValueError("give either a trade or a session")
        return self

    @property
    def plan(self) -> WrittenPlan:
        plan = self.trade or self.session
        assert plan
        return plan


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
    flight: int | None = Field(validation_alias="flight_id")
    cargo: list[SharedCargo]


class SharedMark(SharedOffer, Shared):
    price: float | None
    scu: int | None
    seen_at: datetime


@router.get("/claims", response=list[SharedClaim], operation_id="list_claims")
def list_claims(request: HttpRequest, query: Query[ListQuery]) -> Any:
    """List the stock and room that members have claimed for their current runs."""
    require_view(request, CommodityPrice)
    return listed(query, "claims", SharedClaim, claims_in_full())


@router.post(
    "/claims", response={201: SharedClaim, 400: Refusal, 409: Refusal}, operation_id="claim_run"
)
def claim_a_run(request: HttpRequest, run: RunToClaim) -> Any:
    """Take a run's stock and room out of everyone else's plans. 409 if too little is left."""
    member, plan = member_calling(request), run.plan
    with refusals():
        require_flyable(plan)
        made = make_claim(member, quantities(plan.stops), plan.claimed_minutes)
    return Status(201, claims_in_full().get(pk=made.pk))


@router.delete("/claims/{claim_id}", response={204: None}, operation_id="end_claim")
def end_a_claim(request: HttpRequest, claim_id: int) -> Any:
    """End a claim, and its flight if it has one."""
    if not service.end_claim(member_calling(request), claim_id):
        raise HttpError(404, f"You have no claim {claim_id}.")
    return Status(204, None)


@router.get("/marks", response=list[SharedMark], operation_id="list_marks")
def list_marks(request: HttpRequest, query: Query[ListQuery]) -> Any:
    """List the corrections that members have made after seeing a kiosk."""
    require_view(request, CommodityPrice)
    return listed(query, "marks", SharedMark, current_marks())


@router.post(
    "/marks", response={201: SharedMark, 400: Refusal, 409: Refusal}, operation_id="mark_offer"
)
def mark_an_offer(request: HttpRequest, seen: OfferToMark) -> Any:
    """Put what a kiosk shows into all plans, until UEX has a newer report or for two hours.

    A price that would be suspect gets a 409, until it is sent with `confirm`.
    """
    member = member_calling(request)
    with refusals():
        seen.check_price(offers_for([seen.key])[seen.key])
        return Status(201, make_mark(member, seen.key, seen.price, seen.scu))


@router.delete("/marks/{mark_id}", response={204: None}, operation_id="remove_mark")
def take_back_a_mark(request: HttpRequest, mark_id: int) -> Any:
    if not removable_by(member_calling(request), Mark).filter(pk=mark_id).delete()[0]:
        raise HttpError(404, f"You have no mark {mark_id}.")
    return Status(204, None)
