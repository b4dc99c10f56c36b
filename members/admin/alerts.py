"""Setting up channels, and seeing what became of each alert."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.template.defaultfilters import pluralize
from django.utils import timezone
from unfold.widgets import UnfoldAdminPasswordWidget

from members.admin.base import DeleteOnlyAdmin
from members.alerts.delivery import not_being_sent, send_soon
from members.models import Alert, Channel
from toolkit.admin.pages import ListAdmin
from toolkit.pages.display import badge

TONES = {"delivered": "good", "retrying": "warn", "unconfirmed": "warn", "failed": "bad"}


class ChannelForm(forms.ModelForm[Channel]):
    """This form takes a channel's address in a field of its own, so that it is never shown."""

    new_address = forms.CharField(
        label="Address",
        max_length=2000,
        required=False,
        widget=UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
        help_text="A Discord or Slack webhook, or an Apprise URL such as ntfys://host/topic or "
        "mailtos://user:password@host. It is never shown again.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["new_address"].help_text += " Leave it blank to keep it."

    def clean_new_address(self) -> str:
        # Apprise is large, and no other page needs it.
        from members.alerts.services import AddressError, is_discord, service_for

        address: str = self.cleaned_data["new_address"] or self.instance.address
        if not address:
            raise ValidationError("A new channel needs an address.")
        try:
            service = service_for(address)
        except AddressError as error:
            raise ValidationError(str(error)) from None
        if address != self.instance.address:
            if is_discord(service) and service.ping:
                raise ValidationError("Remove ping=. An alert mentions only its own watcher.")
            self.instance.paused_until = None  # It was the old address that asked for a pause.
        self.instance.address = address
        return address

    def clean_site_url(self) -> str:
        site_url: str = self.cleaned_data["site_url"]
        if not site_url.startswith(("http://", "https://")) or " " in site_url:
            raise ValidationError("Give an address such as https://station.example.org/.")
        return site_url


@admin.register(Channel)
class ChannelAdmin(ListAdmin):
    menu, icon = "Members", "campaign"
    intro = "A channel is a place to send alerts to, such as a channel on your Discord server."
    form = ChannelForm
    columns = ("name", "for_members", "for_operators", "last_delivery")
    search_fields = ("name",)
    actions = ("send_test",)

    def get_fields(self, request: HttpRequest, channel: Channel | None = None) -> list[str]:
        may_write = channel is None or self.has_change_permission(request, channel)
        address = ["new_address"] if may_write else []
        return ["name", *address, "for_members", "for_operators", "site_url"]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"site_url": request.build_absolute_uri("/")}

    def get_queryset(self, request: HttpRequest) -> Any:
        tried = Alert.objects.filter(channel=OuterRef("pk")).exclude(tried_at=None, attempts=0)
        latest = not_being_sent(tried).order_by(F("tried_at").desc(nulls_last=True), "-pk")
        return super().get_queryset(request).annotate(error=Subquery(latest.values("error")[:1]))

    @admin.display(ordering="error")
    def last_delivery(self, channel: Any) -> str:
        if channel.error is None:
            return badge("none yet")
        return badge(channel.error, "bad") if channel.error else badge("delivered", "good")

    @admin.action(description="Send a test message", permissions=["change"])
    def send_test(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        for channel in channels:
            channel.alerts.create(title="A test from Station", body="This channel works.", path="/")
        send_soon()
        self.message_user(request, "The test is on its way. See under Alerts whether it arrived.")


@admin.register(Alert)
class AlertAdmin(DeleteOnlyAdmin):
    icon = "notifications"
    intro = "Each alert is one message for a channel. This list shows whether it arrived."
    columns = ("title", "channel", "created_at", "delivery", "attempts", "last_error")
    fields = (*columns, "body", "tried_at", "due_at", "delivered_at")
    search_fields = ("title",)
    actions = ("try_again",)

    @admin.display(ordering="delivered_at")
    def delivery(self, alert: Alert) -> str:
        return badge(alert.status, TONES.get(alert.status, "plain"))

    @admin.display(ordering="error")
    def last_error(self, alert: Alert) -> str:
        return alert.last_error

    @admin.action(description="Try to deliver again", permissions=["delete"])
    def try_again(self, request: HttpRequest, alerts: QuerySet[Alert]) -> None:
        count = not_being_sent(alerts).filter(delivered_at=None).update(due_at=timezone.now())
        send_soon()
        self.message_user(request, f"Station will try {count} alert{pluralize(count)} again.")
