"""Reading STATION_API_ORIGINS: the websites whose scripts may call the API from a browser."""

import re
from urllib.parse import urlsplit

USUAL_PORTS = {"http": 80, "https": 443}
LOCAL_HOST = re.compile(r"(localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?(/.*)?")
HOST = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)*|[\da-f:]+")
WANTED = "a list of origins, such as https://tools.example.org, http://localhost:5173"


def origin_patterns(typed: str) -> list[str]:
    """Return a regular expression for each origin in a list, however it was written or pasted."""
    try:
        return [pattern_for(each) for each in re.findall(r"""[^\s,;"']+""", typed.lower())]
    except ValueError:
        raise ValueError(WANTED) from None


def pattern_for(typed: str) -> str:
    """Return what matches the Origin header that a browser sends from this address."""
    if typed == "*":
        return ".+"
    if "://" not in typed:
        typed = f"{'http' if LOCAL_HOST.fullmatch(typed) else 'https'}://{typed}"
    address = urlsplit(typed)
    host = (address.hostname or "").encode("idna").decode()
    if not HOST.fullmatch(host):
        raise ValueError
    host = f"[{host}]" if ":" in host else host
    port = "" if address.port in (None, USUAL_PORTS.get(address.scheme)) else f":{address.port}"
    return re.escape(f"{address.scheme}://{host}{port}").replace(r"\*", r"[\w.-]+") + r"\Z"
