"""Sessions: the tours and cargo that earn the most within a time. Start reading at `search`."""
