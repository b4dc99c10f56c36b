"""Running a sync: the service, what is due, the lock, and the record of a run."""
