"""Chips that nobody entered are unknown, wherever a game or a total is given."""

import csv

import pytest

from jantaku.game.answer import Answer
from jantaku.game.engine import replay
from jantaku.game.record import Record
from jantaku.rules.loader import load_rules, preset_names
from jantaku.rules.model import Rules
from jantaku.store.database import connect
from jantaku.store.store import Store
from tests.host.api.counter import ron
from tests.host.api.released import first_release


def final_scores(rules):
    return {"type": "end", "scores": [rules.game.starting_score] * rules.players}


@pytest.mark.parametrize(
    ("rules", "event", "known"),
    [
        ("chanta-4p", ron(0, 1, 5), False),
        ("chanta-4p", ron(0, 1, 5, chips=0), True),
        ("chanta-4p", None, False),
        ("tenhou-4p", ron(0, 1, 5), True),
        ("tenhou-4p", None, True),
    ],
)
def test_a_game_says_whether_its_chips_are_known(api, rules, event, known):
    game = api.new_game(event or final_scores(load_rules(rules)), rules=rules)
    listed = (api.read(path)["items"][0] for path in ("/changes", "/games"))
    views = game, game["state"], api.read("/tables/1")["game"], *listed
    assert [view["chips_known"] for view in views] == [known] * 5


def test_a_report_counts_the_games_with_unknown_chips_and_leaves_their_cell_empty(api):
    def cells():
        header, line = csv.reader(api.get("/reports/players.csv").text.splitlines())
        return dict(zip(header[-3:], line[-3:], strict=True))

    api.ok("POST", "/tables", {"rules": "chanta-4p"})
    api.ok("PUT", "/tables/1/seating", {"seating": [{"new_player": "A"}, None, None, None]})
    api.new_game(ron(0, 1, 5, chips=2), {"type": "end"}, table=1)
    assert cells() == {"Chips": "2", "Known chips": "2", "Games with unknown chips": "0"}
    api.new_game(ron(0, 1, 5), {"type": "end"}, table=1)
    assert cells() == {"Chips": "", "Known chips": "2", "Games with unknown chips": "1"}
    (line,) = api.read("/reports/players")["items"]
    assert (line["chips"], line["games_with_unknown_chips"]) == (2, 1)
    api.change(2, "corrections", hand=0, events=[ron(0, 1, 5, chips=1)])
    assert cells()["Chips"] == "3"


def test_an_upgrade_marks_the_stored_games_whose_chips_are_unknown(tmp_path):
    presets = [load_rules(name) for name in preset_names()]
    colour_only = {"colours": {"gold": {"tiles": "5m", "chips": 1}}}
    presets.append(Rules.model_validate({"name": "gold", **colour_only}))
    games = [(rules, final_scores(rules)) for rules in presets]
    games += [(load_rules("chanta-4p"), ron(0, 1, 5, chips=chips)) for chips in (None, 1)]
    states = [replay(rules, Record(rules=rules, events=[event])) for rules, event in games]
    with first_release(tmp_path) as db:
        for number, ((rules, _), state) in enumerate(zip(games, states, strict=True), 1):
            named = rules.model_copy(update={"name": str(number)})
            db.execute("INSERT INTO rule_sets (rules) VALUES (?)", (named.model_dump_json(),))
            db.execute(
                "INSERT INTO games VALUES (:n, 1, :n, 'finished', 'free', '2026-01-01', NULL, 1,"
                " :n, '{}', '[]', :state)",
                {"n": number, "state": Answer.of(state).model_dump_json(exclude={"chips_known"})},
            )
    with connect(tmp_path) as db:
        store = Store(db)
        lines = store.history.changes(after=0, limit=99)
        known = [state.chips_known for state in states]
        assert [line.chips_known for line in lines] == known
        assert [store.game(line.id).state.chips_known for line in lines] == known
    assert known[-3:] == [False, False, True]
