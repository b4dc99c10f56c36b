"""Other ways to load a folder of UEX's replies into DATABASE_URL. Each runs as a process."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def replies() -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """Yield each endpoint of the folder on the command line, with its records."""
    for path in sorted(Path(sys.argv[1]).glob("*.json")):
        data = json.loads(path.read_bytes())["data"]
        yield path.stem, data if isinstance(data, list) else [data | {"id": 1}]
