"""The quantities that whole boxes add up to."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from math import gcd

STANDARD_SIZES = (1, 2, 4, 8, 16, 24, 32)
LARGEST_BOX = 64  # Twice the game's largest. A larger size in a list is a slip, and is passed over.

Sizes = tuple[int, ...]  # Empty accepts any size.
IN_PODS: Sizes = (-1,)  # The sizes of ore that is in no boxes, which every buyer accepts.


def round_up(number: int, step: int) -> int:
    return (number + step - 1) // step * step


class Boxes:
    """A set of box sizes, and the quantities that they can hold."""

    def __init__(self, sizes: Sizes) -> None:
        self.sizes = sorted(sizes, reverse=True)
        self.step = gcd(*sizes)  # Every quantity is a multiple of this, but not the reverse.
        self._has_gaps = self.step not in sizes
        self.pack = lru_cache(maxsize=4096)(self._pack)

    def add_up_to(self, scu: int) -> bool:
        if self._has_gaps and scu < len(self._fewest):
            return self._fewest[scu] is not None
        return scu % self.step == 0

    def at_most(self, scu: int) -> int:
        scu -= scu % self.step
        while self._has_gaps and not self.add_up_to(scu):
            scu -= self.step
        return scu

    def at_least(self, scu: int) -> int:
        scu = round_up(scu, self.step)
        while self._has_gaps and not self.add_up_to(scu):
            scu += self.step
        return scu

    def _pack(self, scu: int) -> Mapping[int, int]:
        """Return the fewest boxes that hold exactly this much, as counts by size."""
        largest = self.sizes[0]
        bulk = max(0, scu // largest - largest)
        rest = self._fewest[scu - bulk * largest]
        assert rest is not None
        return dict(sorted((Counter(rest) + Counter({largest: bulk})).items(), reverse=True))

    @cached_property
    def regular_from(self) -> int:
        """Return the quantity from which every packing is a smaller one plus a largest box."""
        odd = [
            scu
            for scu, packing in enumerate(self._fewest)
            if packing is not None and self.sizes[0] not in packing
        ]
        return max(odd) + 1

    @cached_property
    def _fewest(self) -> list[Sizes | None]:
        """Return the packings of small quantities. A larger one adds largest boxes to these."""
        packings: list[Sizes | None] = [()]
        for scu in range(1, self.sizes[0] * (self.sizes[0] + 1)):
            ways = [
                (*rest, size)
                for size in self.sizes
                if size <= scu and (rest := packings[scu - size]) is not None
            ]
            packings.append(min(ways, key=len, default=None))
        return packings


boxes_of = lru_cache(maxsize=256)(Boxes)
NO_BOXES = Boxes((1,))  # Ore in pods goes in any quantity, and there is nothing to unload.


@lru_cache(maxsize=4096)
def accepted_by(*parties: Sizes) -> Boxes | None:
    """Return the box sizes that every party accepts, or None if there are none."""
    if IN_PODS in parties:
        return NO_BOXES
    lists = [set(sizes) for sizes in parties if sizes] or [set(STANDARD_SIZES)]
    shared = sorted(size for size in set.intersection(*lists) if 0 < size <= LARGEST_BOX)
    return boxes_of(tuple(shared)) if shared else None
