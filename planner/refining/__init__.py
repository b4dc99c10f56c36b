"""The refining question: its trips, the shape of its answer, and how that reads."""
