"""How the admin looks: django-unfold's settings."""

from typing import Any

WEIGHTS = (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950)
CYAN = "ecfeff cffafe a5f3fc 67e8f9 22d3ee 06b6d4 0e7f9e 0e7490 155e75 164e63 083344"

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Station",
    "SITE_HEADER": "Station",
    "SITE_URL": None,
    "SITE_ICON": "/static/station/icon.svg",
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/station/icon.svg"}],
    "STYLES": ["/static/station/admin.css", "/static/station/pages.css"],
    "SCRIPTS": ["/static/station/admin.js"],
    "COLORS": {"primary": {str(w): f"#{c}" for w, c in zip(WEIGHTS, CYAN.split(), strict=True)}},
    "ENVIRONMENT": "station.admin_menu.sample_label",
    "SIDEBAR": {"navigation": "station.admin_menu.navigation"},
}
