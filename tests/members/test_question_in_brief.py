"""The line that sums up a planner's question above its answer."""

from tests.members.rows import signed_in, words_of


def test_a_ranking_is_named_as_its_button_is(sample, member):
    asked = {"at": "port larkspur", "goods": "skipstone", "rank": "stops"}
    assert "look for fewest terminals" in words_of(signed_in(member).get("/plan/shop/", asked))
