"""What the first release accepted, and today's checks refuse, still stands where it is stored."""

import json

import pytest
from typer.testing import CliRunner

from jantaku.cli.main import app
from jantaku.game.answer import Answer
from jantaku.game.engine import replay
from jantaku.game.record import Record
from jantaku.rules.loader import load_rules
from tests.host.api.counter import ron
from tests.host.api.released import first_release
from tests.host.web.browser import Shop

RULES = load_rules("tenhou-4p")
ENTERED = {"source": "entered", "at": 0}
PLAYED = {
    "start": {"deposits": 1},
    "events": [
        ron(1, 2, 1) | ENTERED,
        {"type": "riichi", "seat": 1, "at": 0},
        {"type": "draw", "tenpai": [2]} | ENTERED,
        {"type": "adjust", "scores": [24050, 23951, 27000, 24000]} | ENTERED,
        ron(0, 3, 2) | ENTERED,
    ],
}
SEEN = {"trays": None} | dict.fromkeys(("owed", "markers", "missing"), (0, 0, 0, 0))
SCORES = [27350, 23951, 27000, 21700]


def store_table(db, rules, game=None):
    db.execute("INSERT INTO rule_sets (rules) VALUES (?)", (rules.model_dump_json(),))
    db.execute(
        "INSERT INTO tables VALUES (1, NULL, NULL, 1, '{}', ?, NULL, '{}',"
        " '[null, null, null, null]', 1, NULL)",
        (json.dumps({"game_id": game, "seen": game and SEEN}),),
    )


def store_game(db, record, status):
    state = Answer.of(replay(record.rules, record))
    written = record.model_dump(mode="json")
    db.execute(
        "INSERT INTO games VALUES (1, 1, 1, ?, 'free', '2026-01-10T08:00:00+00:00', NULL, 1, 1,"
        " ?, ?, ?)",
        (
            status,
            json.dumps(written["start"]),
            json.dumps(written["events"]),
            state.model_dump_json(exclude={"chips_known"}),
        ),
    )
    for seat, score in enumerate(state.scores):
        rank, result = (state.ranks[seat], state.results[seat]) if state.ranks else (None, None)
        values = seat, seat, score, rank, result
        db.execute("INSERT INTO seats VALUES (1, ?, ?, NULL, 0, 0, ?, 0, ?, ?)", values)


@pytest.mark.parametrize("status", ["playing", "finished"])
def test_it_opens_shows_exports_and_can_be_corrected(tmp_path, status):
    events = PLAYED["events"] + [{"type": "end"} | ENTERED] * (status == "finished")
    with first_release(tmp_path) as db:
        store_table(db, RULES, 1 if status == "playing" else None)
        store_game(db, Record(rules=RULES, start=PLAYED["start"], events=events), status)
    with Shop(tmp_path) as shop:
        api = shop.staff
        assert api.read("/games/1")["scores"] == SCORES
        assert "27,350" in api.get(f"{shop.url}/games/1").text
        exported = api.get("/games/1/record").content
        replayed = CliRunner().invoke(app, ["replay", "-", "--json"], input=exported)
        assert json.loads(replayed.stdout)["scores"] == SCORES

        fixed = api.change(1, "corrections", hand=0, events=[ron(1, 2, 2)])
        assert (fixed["status"], fixed["scores"]) == (status, [27350, 24951, 26000, 21700])
        adjust, _ = api.read("/games/1/hands")["items"][2]["events"]
        fixed = api.change(1, "corrections", hand=2, events=[adjust, ron(0, 3, 1)])
        assert fixed["scores"] == [26350, 24951, 26000, 22700]
        if status == "playing":
            assert api.change(1, "events", event=ron(0, 1, 1))["scores"][0] == 27350


def test_the_same_is_refused_when_it_is_entered_today(api):
    game = api.new_game({"type": "riichi", "seat": 1})

    def entering(event):
        return api.refused(
            "POST", "/games/1/events", {"revision": game["revision"], "event": event}
        )

    assert entering({"type": "draw", "tenpai": [2]}) == (422, "not_allowed")
    odd = {"type": "adjust", "scores": [25050, 23950, 25000, 25000]}
    assert entering(odd) == (422, "invalid_record")
    game = api.change(1, "events", event={"type": "draw", "tenpai": [2, 1]})
    events = [{"type": "riichi", "seat": 0}, *api.read("/games/1/hands")["items"][0]["events"]]
    fix = {"revision": game["revision"], "hand": 0, "events": events}
    assert api.refused("POST", "/games/1/corrections", fix) == (422, "not_allowed")
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    new = {"table": 2, "start": {"deposits": 1}}
    assert api.refused("POST", "/games", new) == (422, "invalid_record")


def test_a_table_drops_a_return_score_of_0_and_its_games_keep_their_results(tmp_path):
    results = RULES.results.model_copy(update={"return_score": 0, "uma": ()})
    rules = RULES.model_copy(update={"results": results})
    end = {"type": "end", "scores": [50000, 20000, 20000, 10000]}
    with first_release(tmp_path) as db:
        store_table(db, rules)
        store_game(db, Record(rules=rules, events=[end]), "finished")
    with Shop(tmp_path) as shop:
        assert shop.staff.read("/games/1")["results"][0] == -50000
        assert shop.staff.new_game(end, table=1)["results"] == [25000, -5000, -5000, -15000]
