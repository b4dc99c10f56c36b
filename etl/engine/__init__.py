"""Parse, resolve, compare, write. Nothing here names an entity: the model is the mapping."""
