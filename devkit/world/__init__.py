"""A seeded, invented world in UEX's full wire shape, at live size or a multiple of it.

Each unit of scale is a region as large as the live game, with its own goods and distances, and a
jump to the region before it. So every table grows in step with the scale.
"""

from devkit.world.attributes import invent_attributes
from devkit.world.goods import invent_goods
from devkit.world.inventor import DAY, VERSION, Inventor, World
from devkit.world.space import invent_space


def invent_world(*, scale: int = 1, seed: int = 0) -> World:
    make = Inventor(seed)
    for _ in range(scale):
        invent_goods(make, invent_space(make))
    invent_attributes(make)
    release = {"id": 1, "game_version": VERSION, "date_added": make.today - 30 * DAY}
    return make.world | {
        "game_versions": {"live": VERSION, "ptu": None},
        "game_versions_all": [release],
    }
