"""The small tables that others refer to."""

from catalog.models import Category, Company, Faction, GameVersion, Jurisdiction
from etl.engine.step import Step
from etl.steps.cache_times import DAY

GAME_VERSIONS = Step(GameVersion, "game_versions", DAY, identity=())
FACTIONS = Step(Faction, "factions", DAY)
JURISDICTIONS = Step(Jurisdiction, "jurisdictions", DAY)
COMPANIES = Step(Company, "companies", DAY)
CATEGORIES = Step(Category, "categories", DAY)
