"""The links by which spreadsheets read a list."""

from django.contrib.auth.models import User
from django.db import models

from members.models.accounts import Credential, Token


class SheetLink(Credential):
    """A sheet link gives whoever has it one list of the API, read with its owner's rights."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="sheet_links")
    name = models.CharField(max_length=200)
    address = models.TextField("list")  # Such as /api/offers?kind=commodity.
    # A link that a program made ends with its token, so revoking a leaked token leaves no way in.
    token = models.ForeignKey(
        Token, models.CASCADE, null=True, editable=False, related_name="sheet_links"
    )

    class Meta:
        db_table = "station_sheet_links"
        default_permissions = ("view", "delete")
        verbose_name = "spreadsheet link"

    def __str__(self) -> str:
        return self.name
