"""What commands share about what they print and how they end."""

BAD_USAGE = 2


def printable(line: str) -> str:
    """Outside text, with nothing left in it that a terminal would obey."""
    return "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in line)
