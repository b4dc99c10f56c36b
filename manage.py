#!/usr/bin/env python3
import os
from pathlib import Path

from station.cli import main

if __name__ == "__main__":
    os.environ.setdefault("STATION_ENV_FILE", str(Path(__file__).resolve().with_name(".env")))
    os.environ.setdefault("STATION_COMMAND", "python manage.py")
    main()
