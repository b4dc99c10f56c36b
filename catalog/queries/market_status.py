"""How current the prices are, as members are told on every page and with every plan."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q
from django.utils import timezone
from django.utils.text import capfirst, get_text_list

from catalog.models import (
    Commodity,
    CommodityPrice,
    GameRelease,
    GameVersion,
    Terminal,
    UnlistedRow,
)
from catalog.queries.cache import until_changed
from catalog.queries.kinds import GOODS
from catalog.queries.offers import MARKETS, Market
from catalog.queries.versions import Version, live_version
from catalog.signals import price_syncs_wanted

FIRST_DAYS = timedelta(days=7)  # For this long, a version counts as a fresh patch.
State = Literal["fresh", "held", "overdue", "no data"]


class PriceSync(NamedTuple):
    """This says when one table of prices last synced, and whether anything is wrong with it."""

    synced_at: datetime
    is_held: bool  # UEX's latest reply looks wrong, and its prices were not all written.
    is_overdue: bool

    @property
    def state(self) -> State:
        return "held" if self.is_held else "overdue" if self.is_overdue else "fresh"


@dataclass(frozen=True)
class MarketStatus:
    """The status gives the game's version, and says how current the prices are.

    `synced_at` and `state` are those of the commodity prices, and `reported_share` is the part of
    them, from 0 to 1, that was reported since `released_at`. `summary` says this in one line.
    `warnings` has a sentence for each thing that is wrong, in any market.
    """

    game_version: str | None
    released_at: datetime | None
    reported_share: float | None
    synced_at: datetime | None
    state: State
    summary: str
    warnings: list[str]


def market_status() -> MarketStatus:
    """Return how things stand now. This takes two small queries, unless a sync has just written."""
    version, share, unlisted = catalog_facts()
    answers: list[Any] = price_syncs_wanted.send(None, models=[m.model for m in MARKETS])
    syncs = {model: sync for _, answer in answers for model, sync in answer.items()}
    commodities = syncs.get(CommodityPrice)
    synced_at = commodities.synced_at if commodities else None
    return MarketStatus(
        game_version=version.name if version else None,
        released_at=version.released_at if version else None,
        reported_share=share,
        synced_at=synced_at,
        state=commodities.state if commodities else "no data",
        summary=summary(version, share, synced_at),
        warnings=[*sync_warnings(syncs), *filter(None, [unlisted])],
    )


def summary(version: Version | None, share: float | None, synced_at: datetime | None) -> str:
    synced = f"synced {ago(synced_at)}" if synced_at else "not synced yet"
    if not version:
        return f"Prices {synced}"
    is_new = version.released_at and timezone.now() - version.released_at < FIRST_DAYS
    if is_new and share is not None:
        percent = min(round(share * 100), 99) if share < 1 else 100
        return f"Patch {version.name}: {percent}% of prices reported · {synced}"
    return f"Game {version.name} · prices {synced}"


def sync_warnings(syncs: dict[type, PriceSync]) -> list[str]:
    """Return a sentence on the markets that are held, and one on those that are overdue."""
    problems = {"held": "held, because UEX's latest reply looks wrong", "overdue": "overdue"}
    sentences = []
    for state, problem in problems.items():
        markets = [m for m in MARKETS if m.model in syncs and syncs[m.model].state == state]
        if markets:
            names = get_text_list([market.name for market in markets], "and")
            names = "all" if len(markets) == len(MARKETS) else names
            times = sorted(syncs[market.model].synced_at for market in markets)
            last = ago(times[-1])
            last = last if ago(times[0]) == last else f"{last} or earlier"
            sentences.append(f"{capfirst(names)} prices are {problem}. They last synced {last}.")
    return sentences


def ago(when: datetime) -> str:
    """Return an age in few enough letters for a phone, such as "12 min ago"."""
    minutes = (timezone.now() - when) // timedelta(minutes=1)
    if minutes < 1:
        return "just now"
    if minutes < 120:
        return f"{minutes} min ago"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def read_catalog_facts() -> tuple[Version | None, float | None, str | None]:
    version = live_version()
    share = reported_share(version.released_at) if version and version.released_at else None
    return version, share, unlisted_warning()


catalog_facts = until_changed(
    read_catalog_facts,
    GameVersion,
    GameRelease,
    CommodityPrice,
    Commodity,
    Terminal,
    UnlistedRow,
)


def reported_share(since: datetime) -> float | None:
    """Return the part of the live terminals' commodity prices that was reported since then."""
    unlisted = UnlistedRow.objects.values("row_id")
    prices = CommodityPrice.objects.browsable().filter(terminal__is_available_live=True)
    prices = prices.exclude(
        Q(id__in=unlisted) | Q(terminal__in=unlisted) | Q(commodity__in=unlisted)
    )
    counts = prices.aggregate(all=Count("id"), new=Count("id", filter=Q(reported_at__gte=since)))
    return round(counts["new"] / counts["all"], 4) if counts["all"] else None


def unlisted_warning() -> str | None:
    """Return a sentence on the terminals, goods and prices whose removal is held, if any."""
    counts = dict(UnlistedRow.objects.values_list("table_name").annotate(Count("row_id")))
    for market in MARKETS:
        if (table := market.model._meta.db_table) in counts:
            counts[table] = unlisted_price_count(market)
    models: list[Any] = [Terminal, *GOODS.values(), *(market.model for market in MARKETS)]
    parts = [
        f"{count:,} {opts.verbose_name if count == 1 else opts.verbose_name_plural}"
        for opts in (model._meta for model in models)
        if (count := counts.get(opts.db_table))
    ]
    if not parts:
        return None
    return f"UEX has stopped listing {get_text_list(parts, 'and')}, which plans leave out."


def unlisted_price_count(market: Market) -> int:
    """Count the market's unlisted prices, apart from those that UEX now lists under another id."""
    unlisted = UnlistedRow.objects.values("row_id")
    prices = market.model.objects.current()
    same_offer = {field: OuterRef(field) for field in ("terminal", market.goods)}
    successors = prices.filter(**same_offer).exclude(id__in=unlisted)
    return prices.filter(~Exists(successors), id__in=unlisted).count()
