"""Flying a plan stop by stop, and replanning on the way. Start reading at `service`."""
