"""Sharing the test files among pytest's workers.

A worker for each core leaves cores idle while tests wait for a timeout or a slow network. One more
for the whole run costs as much again, since busy workers then evict each other from the processor's
caches. So the first worker is an extra one, which takes the files that mostly wait and then ends.
"""

import os

from xdist.scheduler import LoadFileScheduling

WAITING_FILES = {
    "tests/browser/test_flights.py",
    "tests/browser/test_forms.py",
    "tests/etl/test_connection.py",
    "tests/members/test_delivery.py",
    "tests/station/test_heartbeat.py",
    "tests/station/test_serve.py",
}
WAITING, BROWSER = "waiting", "tests/browser/"
# The folders with the longest tests, which start first so that all workers end together.
FIRST_FOLDERS = ["browser", "station", "api", "solver"]


def batch_of(nodeid):
    """Return the name of the tests that one worker runs together. A browser is slow to start."""
    file = nodeid.partition("::")[0]
    if file in WAITING_FILES:
        return WAITING
    return BROWSER if file.startswith(BROWSER) else file


def running_order(item):
    is_later = [item.path.parent.name != folder for folder in FIRST_FOLDERS]
    return batch_of(item.nodeid) != WAITING, is_later, item.path.parent, item.path


def keep_to_one_core():
    """Keep a busy worker on one core, with its database, unless there are cores to spare."""
    number = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    if number and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        if int(os.environ["PYTEST_XDIST_WORKER_COUNT"]) > len(cores):
            os.sched_setaffinity(0, {cores[number % len(cores)]})


class Scheduler(LoadFileScheduling):
    @property
    def nodes(self):
        return sorted(super().nodes, key=lambda node: node.gateway.id)

    def _split_scope(self, nodeid):
        return batch_of(nodeid)

    def _reschedule(self, node):
        if WAITING in self.assigned_work[node] and len(self.nodes) > 1:
            node.shutdown()  # It finishes what it has been given.
        else:
            super()._reschedule(node)
