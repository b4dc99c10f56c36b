"""Where other apps hear of syncs. A dry run sends neither signal.

A receiver that raises is logged, and harms neither the sync nor the other receivers.
"""

from django.dispatch import Signal

# After a step's transaction commits, whether it completed, was held or was empty. The sender is
# the step's model, and `state` is its RunState. The sync waits for the receivers.
step_committed = Signal()
# After a run ends, however it does, and its lock is free. The sender is Run, and `run` is the row.
run_ended = Signal()
