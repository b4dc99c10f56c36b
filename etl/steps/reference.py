"""The game's versions, and the small tables that others refer to."""

from django.utils import timezone

from catalog.models import Category, Company, Faction, GameRelease, GameVersion, Jurisdiction
from etl.engine.parse import Draft
from etl.engine.step import Step
from etl.engine.tables import Lookup
from etl.steps.cache_times import DAY, EACH_TICK


def note_change_of_version(row: Draft, lookup: Lookup) -> None:
    """Record when the live version changed. The first that Station sees may be of any age."""
    stored = GameVersion.objects.first()
    if stored and stored.live == row["live"]:
        row["live_changed_at"] = stored.live_changed_at
    elif stored and stored.live and row["live"]:
        row["live_changed_at"] = timezone.now()


STEPS = [
    Step(
        GameVersion,
        "game_versions",
        EACH_TICK,  # UEX caches it for a day, and a patch should not show a second day late.
        identity=(),
        keys={"live_changed_at": ""},
        rules=(note_change_of_version,),
    ),
    Step(
        GameRelease,
        "game_versions_all",
        EACH_TICK,  # A new version's date decides which prices are from before the patch.
        keys={"name": "game_version", "released_at": "date_added"},
        is_optional=True,  # Station can date a version itself.
    ),
    Step(Faction, "factions", DAY),
    Step(Jurisdiction, "jurisdictions", DAY),
    Step(Company, "companies", DAY),
    Step(Category, "categories", DAY),
]
