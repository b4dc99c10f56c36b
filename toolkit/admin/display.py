from toolkit.pages.display import (
    NOTHING,
    badge,
    joined,
    link,
    list_url,
    moment,
    page_url,
    shown,
    value_of,
)

__all__ = [
    "NOTHING",
    "badge",
    "joined",
    "link",
    "list_url",
    "moment",
    "page_url",
    "shown",
    "value_of",
]
