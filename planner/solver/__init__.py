"""The planners' mathematics: plain values in and out, and no Django."""
