import argparse
from pathlib import Path

from benchmarks.world import changed
from devkit.folders import write_world
from devkit.world import invent_world

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.world", description="Write an invented world for `sync_uex --from`."
)
parser.add_argument("folder", type=Path)
parser.add_argument("--scale", type=int, default=1, help="times live size")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--changed", type=float, default=0, metavar="SHARE", help="such as 0.05")
options = parser.parse_args()

world = invent_world(scale=options.scale, seed=options.seed)
write_world(options.folder, changed(world, share=options.changed, seed=options.seed))
rows = sum(len(records) for records in world.values() if isinstance(records, list))
print(f"Wrote {rows:,} records to {options.folder}")
