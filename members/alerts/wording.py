"""What members read about a watch: its condition, how it stands today, and its alert."""

import re
from typing import NamedTuple

from catalog.queries.atlas import LocationNode
from catalog.queries.kinds import named
from catalog.queries.offers import Offer, missing_prices
from members.alerts.conditions import Verdict, judge, place_of, side_of, with_offers
from members.links import page_url
from members.models import Alert, Watch
from planner.wording import figure

# Characters that some service could read as a mention, a link or markup, such as a dot in a word.
NOT_PLAIN = re.compile(r"[^\w ,'()&+.-]|_|\.(?! |$)")


def condition_of(watch: Watch) -> str:
    """Return the condition in words, such as "sells above 7,000"."""
    return watch.get_kind_display() + (f" {figure(watch.price)}" if watch.price else "")


def standing_of(watch: Watch, offers: list[Offer]) -> str:
    """Return a sentence with today's price or stock, or with the reason why there is none."""
    if note := obstacle_to(watch, offers):
        return note
    verdict = judge(watch, offers)
    if watch.kind == Watch.Kind.IN_STOCK:
        if verdict.best and verdict.figure:
            where = verdict.best.terminal.name
            return f"Stock is {figure(verdict.figure)} SCU, with the most at {where}."
        return "Stock is unknown." if verdict.figure is None else "It is sold out."
    if verdict.best:
        return f"The best price is {figure(verdict.figure)} aUEC, at {verdict.best.terminal.name}."
    reasons = sorted({reason for offer in offers if (reason := offer.left_out())})
    return f"There is no price to go by: every offer is {' or '.join(reasons)}."


def obstacle_to(watch: Watch, offers: list[Offer]) -> str | None:
    """Return a sentence on why the watch cannot fire as the catalog stands, if that is so."""
    good, place = watch.good, place_of(watch)
    if watch.place and not place:
        return "Its place is no longer in the catalog."
    if good.retired_at:
        return f"{good.name} is no longer in the catalog."
    verb, within = "buy" if side_of(watch) == "sell" else "sell", ""
    if place:
        within = f" {'at' if place.kind == 'terminal' else 'in'} {place.name}"
    if not offers:
        if missing := missing_prices(named(good)):
            return f"Station knows of nobody{within} who {verb}s {good.name}. {missing}"
        if place and place.kind == "terminal":
            return f"{place.name} does not {verb} {good.name}."
        return f"Nobody{within} {verb}s {good.name}."
    live = [offer for offer in offers if offer.left_out() != "not live"]
    if not live:
        return f"No terminal that {verb}s {good.name}{within} is live."
    if watch.kind == Watch.Kind.IN_STOCK and all(offer.scu is None for offer in live):
        return f"UEX reports no stock figures for {good.name}{within}."
    return None


class WatchInWords(NamedTuple):
    """A watch in words is what a list of watches says of one."""

    watch: Watch
    condition: str
    place: LocationNode | None
    standing: str
    cannot_fire: bool


def in_words(own: list[Watch]) -> list[WatchInWords]:
    return [
        WatchInWords(
            watch,
            condition_of(watch),
            place_of(watch),
            standing_of(watch, offers),
            bool(obstacle_to(watch, offers)),
        )
        for watch, offers in with_offers(own)
    ]


def alert_for(watch: Watch, verdict: Verdict) -> Alert:
    """Return an unsaved alert for a watch that has fired. `watch.figure` must be the old one."""
    assert verdict.best
    title = f"{plain(watch.good.name)} {condition_of(watch)}"
    if place := place_of(watch):
        title += f" in {plain(place.name)}"
    if watch.kind == Watch.Kind.IN_STOCK:
        subject, unit, figures = "Stock", " SCU", f"{figure(verdict.figure)} SCU, with the most"
    else:
        subject, unit, figures = "The best price", "", f"{figure(verdict.figure)} aUEC,"
    if watch.figure is not None:
        subject += f" was {figure(watch.figure)}{unit} and"
    news = f"{subject} is now {figures} at {plain(verdict.best.terminal.name)}."
    body = f"{news} Watched by {plain(watch.owner.username)}."
    path = page_url(verdict.best.good)
    return Alert(channel=watch.channel, watch=watch, title=title, body=body, path=path)


def plain(name: str) -> str:
    """Return the name without markup characters, which each service would escape differently."""
    return " ".join(NOT_PLAIN.sub(" ", name).split()).rstrip(".")
