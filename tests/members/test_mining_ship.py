"""A member's mining ship is remembered for refining, and their hauler for all else."""

from tests.members.rows import signed_in

MINING = {"at": "thimble deep mine", "ship": "wombat", "cargo": "5 moonglass"}
HAULING = {"at": "port larkspur", "ship": "pelican", "cargo": "5 sunsteel"}


def test_refining_leaves_the_hauler_in_the_other_forms(sample, member):
    browser = signed_in(member)

    def ships_after(planner, typed):
        assert browser.get(f"/plan/{planner}/", typed | {"remember": member.pk}).status_code == 302
        pages = (browser.get(f"/plan/{each}/") for each in ("refine", "sell", "session"))
        return [page.context["form"]["ship"].value() for page in pages]

    assert ships_after("sell", HAULING) == ["Pelican"] * 3
    assert ships_after("refine", MINING) == ["Wombat", "Pelican", "Pelican"]
