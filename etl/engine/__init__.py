"""From a reply to a table. It names no entity: the model is the mapping. Start at load.py."""
