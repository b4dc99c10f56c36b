"""The shopping question: the sellers of a list, the shape of the answer, and how that reads."""
