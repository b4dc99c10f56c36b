from etl.models.findings import Absence, Change, DataWarning
from etl.models.mappings import CommodityCategoryMap, Mapping
from etl.models.runs import Run, RunState

__all__ = ["Absence", "Change", "CommodityCategoryMap", "DataWarning", "Mapping", "Run", "RunState"]
