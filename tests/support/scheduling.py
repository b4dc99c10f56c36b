"""Sharing the test files among pytest's workers.

A worker for each core leaves cores idle while tests wait for a timeout or a slow network. One more
for the whole run costs as much again, since busy workers then evict each other from the processor's
caches. So the extra worker takes only the files that mostly wait, and then ends.
"""

from xdist.scheduler import LoadFileScheduling

WAITING_FILES = {
    "tests/browser/test_flights.py",
    "tests/browser/test_forms.py",
    "tests/etl/test_connection.py",
    "tests/members/test_delivery.py",
    "tests/station/test_heartbeat.py",
    "tests/station/test_serve.py",
}
WAITING = "waiting"
# The folders with the longest tests, which start first so that all workers end together.
FIRST_FOLDERS = ["station", "browser", "api", "solver"]


def file_of(nodeid):
    return nodeid.partition("::")[0]


def running_order(item):
    """Return a sort key that keeps a folder's tests together, so that they share one browser."""
    is_later = [item.path.parent.name != folder for folder in FIRST_FOLDERS]
    return file_of(item.nodeid) not in WAITING_FILES, is_later, item.path.parent, item.path


class Scheduler(LoadFileScheduling):
    @property
    def nodes(self):
        return sorted(super().nodes, key=lambda node: node.gateway.id)

    def _split_scope(self, nodeid):
        return WAITING if file_of(nodeid) in WAITING_FILES else file_of(nodeid)

    def _reschedule(self, node):
        if WAITING in self.assigned_work[node] and len(self.nodes) > 1:
            node.shutdown()  # It finishes what it has been given.
        else:
            super()._reschedule(node)
