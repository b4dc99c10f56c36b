"""How the admin looks: django-unfold's settings."""

from typing import Any

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Station",
    "SITE_HEADER": "Station",
    "STYLES": ["/static/station/admin.css"],
}
