"""The admin's page for members' spreadsheet links."""

from django.contrib import admin

from members.admin.accounts import TokenAdmin
from members.models import SheetLink


@admin.register(SheetLink)
class SheetLinkAdmin(TokenAdmin):
    """Everyone's spreadsheet links. To delete one revokes it."""

    icon = "table"
    fields = (*TokenAdmin.fields, "address")  # type: ignore[assignment]
