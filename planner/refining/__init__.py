"""The refining question: its sales and trips, the shape of its answer, and how that reads."""
