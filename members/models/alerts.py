"""Channels, members' watches, the alerts that are sent, and the troubles that operators know of."""

from uuid import UUID

from django.contrib.auth.models import User
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from catalog.models import Commodity, Entity, Item, Vehicle


class Channel(models.Model):
    name = models.CharField(max_length=60, unique=True, help_text="Members see only this.")
    address = models.TextField()  # An Apprise URL, which is a secret.
    for_members = models.BooleanField(
        default=True, help_text="Members may have their watches sent here."
    )
    for_operators = models.BooleanField(
        default=False, help_text="It hears when a step fails repeatedly, is held or is overdue."
    )
    site_url = models.CharField(
        "links lead to", max_length=200, help_text="This site, as the channel's readers reach it."
    )
    paused_until = models.DateTimeField(null=True, editable=False)  # To keep to its rate limit.

    class Meta:
        db_table = "station_channels"
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Watch(models.Model):
    class Kind(models.TextChoices):
        SELLS_ABOVE = "above", "sells above"
        COSTS_BELOW = "below", "costs below"
        IN_STOCK = "stock", "is back in stock"

    owner = models.ForeignKey(User, models.CASCADE, related_name="watches")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="watches")
    # The good is one of these three.
    commodity = models.ForeignKey(Commodity, models.CASCADE, null=True, related_name="+")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="+")
    vehicle = models.ForeignKey(Vehicle, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=5, choices=Kind)
    price = models.DecimalField(max_digits=18, decimal_places=4, null=True)
    place = models.UUIDField(null=True)  # Of a location of any kind. NULL is anywhere.
    # These three are from the latest check. The figure is the best price or the stock, if known.
    is_met = models.BooleanField(default=False)
    figure = models.DecimalField(max_digits=24, decimal_places=4, null=True)
    # The UEX ids of the terminals that met the condition when their offers were last known.
    met_at = ArrayField(models.PositiveIntegerField(), default=list)

    class Meta:
        db_table = "station_watches"
        default_permissions = ()
        verbose_name_plural = "watches"

    def __str__(self) -> str:
        return f"{self.good} {self.get_kind_display()}"

    @property
    def good(self) -> Entity:
        good = self.commodity or self.item or self.vehicle
        assert good
        return good

    @property
    def good_kind(self) -> str:
        return "commodity" if self.commodity_id else "item" if self.item_id else "vehicle"

    @property
    def good_id(self) -> UUID:
        good_id = self.commodity_id or self.item_id or self.vehicle_id
        assert good_id
        return good_id


class Alert(models.Model):
    """An alert is one message for one channel, with the record of its delivery."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="alerts")
    watch = models.ForeignKey(Watch, models.CASCADE, null=True, related_name="alerts")
    title = models.TextField()
    body = models.TextField()
    path = models.TextField()  # Of the page that it links to.
    created_at = models.DateTimeField("made", auto_now_add=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Of the attempts, those that got no clear answer, and so may have delivered it.
    unconfirmed_attempts = models.PositiveSmallIntegerField(default=0)
    tried_at = models.DateTimeField("last try", null=True)
    sending_until = models.DateTimeField(null=True)  # When a sender's claim on it runs out.
    due_at = models.DateTimeField("next try", null=True, default=timezone.now)
    delivered_at = models.DateTimeField("delivered", null=True)
    error = models.TextField("last error", blank=True)

    class Meta:
        db_table = "station_alerts"
        default_permissions = ("view", "delete")
        indexes = [models.Index(name="alerts_due", fields=["due_at"], condition=~Q(due_at=None))]

    def __str__(self) -> str:
        return self.title

    @property
    def status(self) -> str:
        if self.delivered_at:
            return "delivered"
        if self.sending_until and self.sending_until > timezone.now():
            return "sending"
        if self.due_at is None:
            return "unconfirmed" if self.unconfirmed_attempts else "failed"
        return "retrying" if self.attempts else "waiting"

    @property
    def last_error(self) -> str:
        """Return the error to show. During a try, `error` says what is true if it is cut off."""
        return "" if self.status == "sending" else self.error


class Trouble(models.Model):
    """A trouble records what is wrong with a step, so that the operators are told only once."""

    step_name = models.CharField(max_length=100, primary_key=True)
    state = models.CharField(max_length=30)
    noted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "station_troubles"
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.step_name} {self.state}"
