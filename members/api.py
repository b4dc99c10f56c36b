"""What the members' endpoints share: finding the caller, and answering a refused action."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from ninja.errors import HttpError
from pydantic import BaseModel

from members import accounts
from members.flights import service
from members.flights.situation import QuestionError
from members.flights.steps import StepError
from members.flights.written import UnflyableError
from members.kiosk import DoubtError
from members.reservations.claims import TakenError
from members.reservations.offers import NoSuchOfferError
from toolkit.api.access import owner_finders
from toolkit.api.errors import refuse
from toolkit.permissions import TAKE_PART, UNRESTRICTED

owner_finders.append(accounts.owner_of)


class Refusal(BaseModel):
    detail: str


def member_calling(request: HttpRequest) -> User:
    """Return the member who sent the request, and refuse any other caller."""
    if getattr(request, "auth", None) == UNRESTRICTED:
        raise PermissionDenied("STATION_API_TOKEN has no owner. Send a member's own token.")
    if not (isinstance(request.user, User) and request.user.has_perm(TAKE_PART)):
        raise PermissionDenied(f"This needs the permission {TAKE_PART}.")
    return request.user


@contextmanager
def refusals() -> Iterator[None]:
    """Turn the errors that a member's action can raise into 404, 409 and 422 replies."""
    try:
        yield
    except NoSuchOfferError as error:
        raise HttpError(404, str(error)) from None
    except (TakenError, accounts.LimitError, service.StaleError, StepError) as error:
        raise HttpError(409, str(error)) from None
    except DoubtError as error:
        raise HttpError(409, f'{error} If so, send it again with "confirm": true.') from None
    except UnflyableError as error:
        raise refuse("plan", str(error), source="body") from None
    except QuestionError as error:
        raise refuse("parameters", str(error), source="body") from None
