"""At the keys, a player in riichi is tenpai without being keyed."""

import pytest

from jantaku.game.events import Draw, Riichi


@pytest.mark.parametrize("paid_first", [False, True])
def test_a_keyed_draw_counts_a_riichi_as_tenpai(evening, paid_first):
    night = evening().start()
    players = night.players
    players.riichi(Riichi(seat=1))
    night.wait(60)
    if paid_first:
        players.lift_riichi_sticks()
        players.pay([1500, -1500, -1500, 1500])
        night.wait(40)
        assert night.booked[-1].source == "inferred"
    players.declare(Draw(tenpai=(2,)))
    night.wait(5)
    assert [(event.tenpai, event.source) for event in night.booked[1:]] == [((1, 2), "entered")]
    assert night.scores() == [23500, 25500, 26500, 23500]
