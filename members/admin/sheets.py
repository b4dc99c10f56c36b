"""The admin's page for members' spreadsheet links."""

from django.contrib import admin

from members.admin.accounts import TokenAdmin
from members.models import SheetLink


@admin.register(SheetLink)
class SheetLinkAdmin(TokenAdmin):
    """This page lists every member's spreadsheet links. Deleting one revokes it."""

    icon = "table"
    intro = (
        "Members make these links so that a spreadsheet can read a list. Delete one to revoke it."
    )
    fields = (*TokenAdmin.fields, "address")  # type: ignore[assignment]
