"""A member's spreadsheet links, in the API."""

from datetime import date, datetime
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict, Field

from members.api import Refusal, member_calling, refusals
from members.models import SheetLink
from members.models.accounts import digest_of
from members.sheets.links import LONGEST_NAME, ListError, formula_for, list_address, make_link
from toolkit.api.access import OPERATORS
from toolkit.api.errors import refuse
from toolkit.api.formats import ListQuery, listed

router = Router(tags=["spreadsheet links"], auth=OPERATORS)


class LinkToMake(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    name: str = Field(min_length=1, max_length=LONGEST_NAME, pattern=r"^[^\x00]*$")
    address: str = Field(description="A list with its filters: /api/offers?kind=commodity.")


class LinkRow(BaseModel, from_attributes=True):
    id: int
    name: str
    address: str
    created_at: datetime
    last_used_on: date | None


class NewLink(LinkRow):
    url: str = Field(description="It is shown only this once.")
    formula: str = Field(description="For a cell of Google Sheets.")


@router.get("", response=list[LinkRow], operation_id="list_sheet_links")
def list_your_links(request: HttpRequest, query: Query[ListQuery]) -> Any:
    return listed(query, "links", LinkRow, member_calling(request).sheet_links.order_by("pk"))


@router.post(
    "", response={201: NewLink, 400: Refusal, 409: Refusal}, operation_id="make_sheet_link"
)
def make_a_link(request: HttpRequest, given: LinkToMake) -> Any:
    """Make a secret URL that gives one list as CSV. It ends with the token that makes it."""
    member = member_calling(request)
    secret = request.headers.get("Authorization", "").partition(" ")[2].strip()
    token = member.tokens.filter(digest=digest_of(secret)).first()
    try:
        address = list_address(given.address)
        link = SheetLink(owner=member, name=given.name, address=address, token=token)
        with refusals():
            url = make_link(request, link)
    except ListError as error:
        if error.status == 403:
            raise HttpError(403, str(error)) from None
        raise refuse("address", str(error), source="body") from None
    row = LinkRow.model_validate(link).model_dump()
    return Status(201, row | {"url": url, "formula": formula_for(url)})


@router.delete("/{link_id}", response={204: None}, operation_id="revoke_sheet_link")
def revoke_a_link(request: HttpRequest, link_id: int) -> Any:
    if not member_calling(request).sheet_links.filter(pk=link_id).delete()[0]:
        raise HttpError(404, f"You have no link {link_id}.")
    return Status(204, None)
