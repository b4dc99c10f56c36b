from members.models.accounts import (
    DiscordAccount,
    Invitation,
    Member,
    Preferences,
    ResetLinkRevocation,
    ShippedGroup,
    Token,
    participants,
)
from members.models.alerts import Alert, Channel, Trouble, Watch
from members.models.flights import Flight, FlightStep
from members.models.reservations import Claim, ClaimedCargo, Mark, TradedCargo
from members.models.sheets import SheetLink
from members.models.submissions import Submission

__all__ = [
    "Alert",
    "Channel",
    "Claim",
    "ClaimedCargo",
    "DiscordAccount",
    "Flight",
    "FlightStep",
    "Invitation",
    "Mark",
    "Member",
    "Preferences",
    "ResetLinkRevocation",
    "SheetLink",
    "ShippedGroup",
    "Submission",
    "Token",
    "TradedCargo",
    "Trouble",
    "Watch",
    "participants",
]
