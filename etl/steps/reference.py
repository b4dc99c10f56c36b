"""The small tables that others refer to."""

from catalog.models import Category, Company, Faction, GameVersion, Jurisdiction
from etl.engine.step import Step
from etl.steps.cache_times import DAY

STEPS = [
    Step(GameVersion, "game_versions", DAY, identity=()),
    Step(Faction, "factions", DAY),
    Step(Jurisdiction, "jurisdictions", DAY),
    Step(Company, "companies", DAY),
    Step(Category, "categories", DAY),
]
