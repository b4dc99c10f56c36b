"""A script that installs PostgreSQL from a conda channel. It runs apart, with py-rattler."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(channel: str, version: str, prefix: str, cache: str) -> None:
    packages = await rattler.solve(
        [channel], [f"postgresql {version}.*"], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(packages, prefix, cache_dir=Path(cache, "packages"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
