"""What members tell each other of the market. It lies beside the catalog and changes none of it."""

from django.contrib.auth.models import User
from django.db import models

from catalog.models import Commodity, Terminal


class AboutOffer(models.Model):
    terminal = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    commodity = models.ForeignKey(Commodity, models.CASCADE, related_name="+")
    side = models.CharField(max_length=4, choices=[("buy", "Buy"), ("sell", "Sell")])

    class Meta:
        abstract = True


class Claim(models.Model):
    """A run that someone is flying."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="claims")
    first_stop = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    last_stop = models.ForeignKey(Terminal, models.CASCADE, related_name="+")
    ends_at = models.DateTimeField(db_index=True)
    # The trade or session as a page gave it, for its owner to fly by. The API's claims have none.
    plan = models.JSONField(null=True, blank=True)

    class Meta:
        db_table = "station_claims"
        default_permissions = ("delete",)

    def __str__(self) -> str:
        return f"{self.first_stop} → {self.last_stop}"


class ClaimedCargo(AboutOffer):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="cargo")
    scu = models.PositiveIntegerField()

    class Meta:
        db_table = "station_claimed_cargo"
        default_permissions = ()
        ordering = ("id",)  # As it is flown.

    def __str__(self) -> str:
        return f"{self.side} {self.scu:,} SCU of {self.commodity} at {self.terminal}"


class Mark(AboutOffer):
    """Someone found a seller sold out, or a buyer full."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="marks")
    # A report that is later than this ends it.
    known_at = models.DateTimeField()
    ends_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "station_marks"
        default_permissions = ("delete",)

    def __str__(self) -> str:
        return f"{self.commodity} at {self.terminal}"
