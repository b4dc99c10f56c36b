"""Starting members' watches, and making an alert when a watch's condition turns true."""

from collections import defaultdict

from django.db import transaction
from django.db.models import QuerySet

from catalog.models import Price
from catalog.queries.offers import MARKETS
from members.accounts import LimitError, lock_account
from members.alerts.conditions import Verdict, with_verdicts
from members.alerts.delivery import send_soon
from members.alerts.wording import alert_for
from members.models import Alert, Watch, participants

MOST_WATCHES = 25
# Two watches of one member that agree in all of these would send the same alert twice.
TERMS = ("commodity_id", "item_id", "vehicle_id", "kind", "price", "place", "channel_id")


def watches() -> QuerySet[Watch]:
    return Watch.objects.select_related("owner", "channel", "commodity", "item", "vehicle")


@transaction.atomic
def start(watch: Watch) -> None:
    """Save a new or changed watch. If its condition is true already, it waits for the next time."""
    lock_account(watch.owner)
    others = watch.owner.watches.exclude(pk=watch.pk)
    if others.filter(**{name: getattr(watch, name) for name in TERMS}).exists():
        raise LimitError("You already have this watch.")
    if others.count() >= MOST_WATCHES:
        raise LimitError(f"You may have {MOST_WATCHES} watches. Remove one first.")
    [(_, verdict)] = with_verdicts([watch])
    watch.is_met, watch.figure = bool(verdict.meeting), verdict.figure
    watch.met_at = sorted(verdict.meeting)
    watch.save()


def check(prices: type[Price]) -> None:
    """Check the watches on goods in this table of prices, and have any new alerts sent."""
    kind = next(market.goods for market in MARKETS if market.model is prices)
    if update_watches(Watch.objects.exclude(**{kind: None})):
        send_soon()


def check_all() -> None:
    update_watches(Watch.objects.all())


@transaction.atomic
def update_watches(chosen: QuerySet[Watch]) -> list[Alert]:
    """Store how each watch stands now, and make and return an alert for each that has fired."""
    live = chosen.filter(owner__in=participants(), channel__for_members=True)
    fired, changed = {}, defaultdict(list)
    for watch, verdict in with_verdicts(list(live.order_by("pk").select_for_update(of=["self"]))):
        if has_fired(watch, verdict):
            fired[watch.pk] = verdict
        met_at = sorted(verdict.meeting | verdict.unknown.intersection(watch.met_at))
        state = (bool(verdict.meeting), verdict.figure, tuple(met_at))
        if state != (watch.is_met, watch.figure, tuple(watch.met_at)):
            changed[state].append(watch.pk)
    alerts = [alert_for(each, fired[each.pk]) for each in watches().filter(pk__in=fired)]
    for (is_met, figure, terminals), alike in changed.items():  # Many watch the same good.
        Watch.objects.filter(pk__in=alike).update(is_met=is_met, figure=figure, met_at=terminals)
    return Alert.objects.bulk_create(alerts)


def has_fired(watch: Watch, verdict: Verdict) -> bool:
    """Return whether the watch's condition has turned true.

    An offer does not count if it met the condition before and was only unknown in between.
    """
    return not watch.is_met and bool(verdict.meeting.difference(watch.met_at))
