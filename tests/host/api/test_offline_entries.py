"""Hands that staff enter while a table is offline count once when its journal arrives."""

# ruff: noqa: F811

from datetime import timedelta

import pytest

from jantaku.game.events import Riichi
from jantaku_firmware.table.keys import Key
from tests.host.api.counter import ron
from tests.host.api.test_at_a_table import play, players, shown, wait  # noqa: F401

RIICHI = {"type": "riichi", "seat": 3}


def win(players, payer, payee, amount, next_dealer):
    wait(players, 120)
    players.hand_over(payer, payee, amount)
    players.press(next_dealer, Key.DEALER)
    players.next_walls()


@pytest.mark.parametrize("entered", [0, 1, 2])
@pytest.mark.parametrize("with_riichi", [False, True])
def test_each_hand_counts_once(counter, api, players, entered, with_riichi):
    wait(players, 35)
    counter.unplug(1)
    win(players, 2, 1, 3900, next_dealer=1)
    if with_riichi:
        wait(players, 60)
        players.riichi(Riichi(seat=3))
        wait(players, 60)
        players.lift_riichi_sticks()
        players.hand_over(None, 3, 1000)
    win(players, 0, 3, 8000, next_dealer=2)
    entries = [{"event": ron(1, 2, 3)}, {"event": ron(3, 0, 5), "riichi": [RIICHI] * with_riichi}]
    for entry in entries[:entered]:
        api.change(1, "events", **entry)
    counter.plug_in(1)
    wait(players, 60)
    game = api.read("/tables/1")["game"]
    assert [hand["source"] for hand in game["hands"]] == (
        ["entered"] * entered + ["inferred"] * (2 - entered)
    )
    assert (game["round"], game["deposits"], players.owed()) == ("E3", 0, [0] * 4)
    assert game["scores"] == shown(players) == [17000, 28900, 21100, 33000]
    play(players, 1, 0, 2000)
    assert api.read("/games/1")["scores"] == [19000, 26900, 21100, 33000]
    assert api.read("/notices")["items"] == []


def test_an_entry_long_after_the_last_hand_that_was_sent_is_the_next(counter, api, players):
    wait(players, 120)
    players.hand_over(2, 1, 3900)
    wait(players, 35)
    counter.unplug(1)
    counter.clock.at += timedelta(minutes=5)
    assert len(api.change(1, "events", event=ron(3, 0, 5))["state"]["hands"]) == 2
