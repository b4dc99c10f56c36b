from etl.models.findings import Absence, Change, DataWarning, Hold
from etl.models.mappings import CommodityCategoryMap, Mapping
from etl.models.runs import Run, RunState

__all__ = [
    "Absence",
    "Change",
    "CommodityCategoryMap",
    "DataWarning",
    "Hold",
    "Mapping",
    "Run",
    "RunState",
]
