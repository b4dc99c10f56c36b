from members.models.accounts import (
    Invitation,
    Member,
    Preferences,
    ShippedGroup,
    Token,
    participants,
)
from members.models.alerts import Alert, Channel, Trouble, Watch
from members.models.runs import Claim, ClaimedCargo, Mark
from members.models.submissions import Submission

__all__ = [
    "Alert",
    "Channel",
    "Claim",
    "ClaimedCargo",
    "Invitation",
    "Mark",
    "Member",
    "Preferences",
    "ShippedGroup",
    "Submission",
    "Token",
    "Trouble",
    "Watch",
    "participants",
]
