"""What syncs did and found, for operators' own tools. None of it is ever public."""

from django.db.models import Q
from ninja import Router

from catalog.api.filters import Filter
from catalog.api.resources import add_resource
from etl.models import Change, CommodityCategoryMap, DataWarning, Hold, Mapping, Run, RunState
from toolkit.api.access import OPERATORS

NEWEST_FIRST = ("-id",)
OPEN = Filter(bool, "Not yet resolved.", lambda wanted: Q(resolved_at__isnull=wanted))

router = Router(tags=["syncs"], auth=OPERATORS)
add_resource(router, Run, order=("-started_at", "-id"), hidden=("recent_requests",))
add_resource(
    router, RunState, order=NEWEST_FIRST, hidden=("known_keys", "memory", "basis", "warning_ids")
)
add_resource(
    router,
    DataWarning,
    order=NEWEST_FIRST,
    hidden=("record", "raised_in"),
    more_filters={"open": OPEN},
)
add_resource(router, Hold, order=NEWEST_FIRST)
add_resource(router, Change, order=NEWEST_FIRST)
add_resource(router, Mapping)
add_resource(router, CommodityCategoryMap)
