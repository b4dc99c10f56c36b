"""What the admin's pages under Members share."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import list_url


class DeleteOnlyAdmin(ListAdmin):
    """This admin page lists and deletes rows, but cannot edit them."""

    menu = "Members"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def response_delete(self, request: HttpRequest, *args: Any) -> HttpResponse:
        """Lead back to the list. Django leads to the dashboard where rows cannot be edited."""
        super().response_delete(request, *args)
        return redirect(list_url(self.model))
