from etl.models.backfills import Backfill, BackfillCall
from etl.models.findings import Change, DataWarning
from etl.models.holds import Absence, HeldValue, Hold
from etl.models.mappings import CommodityCategoryMap, Mapping
from etl.models.replies import StoredReply
from etl.models.runs import Run, RunState

__all__ = [
    "Absence",
    "Backfill",
    "BackfillCall",
    "Change",
    "CommodityCategoryMap",
    "DataWarning",
    "HeldValue",
    "Hold",
    "Mapping",
    "Run",
    "RunState",
    "StoredReply",
]
