"""What organisers do: enter members, work from two tablets, and take their mistakes back."""

import csv

import pytest

from tests.host.api.counter import ron
from tests.host.api.test_tournaments import ONE, begin, create, totals, type_in
from tests.host.tournament.files import open_event

SCORES = [40000, 30000, 20000, 10000]
LATE = {"player": 1, "amount": -8000, "reason": "Late"}
STALE = (409, "stale")


@pytest.fixture
def members(api):
    for name, number in (("渡辺 花子", "M-0042"), ("タロウ", None), ("林", "77"), ("林", None)):
        api.ok("POST", "/players", {"name": name, "external_id": number})
    api.post("/tournaments", content=open_event(1))
    return api


def enter(api, text):
    return api.post(f"{ONE}/entrants", content=text)


@pytest.mark.parametrize(
    "text",
    [
        "渡辺花子\nたろう\n77\n新人",
        "1.ｍ-００４２\n2.ﾀﾛｳ\n3.林（77）\n4.新人",
        "渡辺花子さん\nタロウ様\n林さん（77）\n新人",
        "M-0042 渡辺　花子\nタロウ (#2)\n林 77\n新人",
        "会員番号,氏名\nM-0042,\n,タロウ\n77,林\n,新人",
    ],
)
def test_an_entrant_who_is_a_member_is_that_member(members, text):
    assert [each["player"] for each in enter(members, text).json()["entrants"]] == [1, 2, 3, 5]
    names = [each["name"] for each in members.read("/players")["items"]]
    assert names == ["渡辺 花子", "タロウ", "林", "林", "新人"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("林", "could be 2 of the parlor's players. Write 林（77） / 林（#4）"),
        ("M-0043", "Nobody has the member number"),
        ("山田（M-0042）", 'belongs to "渡辺 花子"'),
        ("渡辺花子\nM-0042", "is on line 2 too"),
        ("ジロウ\nじろう", "is on line 2 too"),
    ],
)
def test_a_line_that_means_no_one_member_is_refused_and_adds_nobody(members, text, cause):
    assert cause in enter(members, f"新人\n{text}").json()["detail"]
    assert len(members.read("/players")["items"]) == 4


def test_a_new_number_makes_a_namesake_and_goes_to_a_member_who_had_none(members):
    entrants = enter(members, "氏名,会員番号\n渡辺花子,M-1\n渡辺花子,M-0042\nたろう,M-2").json()
    assert [(each["player"], each["name"]) for each in entrants["entrants"]] == [
        *((5, "渡辺花子（M-1）"), (1, "渡辺 花子（M-0042）"), (2, "タロウ"))
    ]
    assert members.read("/players/2")["external_id"] == "M-2"


def test_the_waiting_list_leaves_the_draw_alone_and_a_change_of_field_only_outdates_it(api):
    create(api, 12)
    (drawn,) = api.ok("POST", f"{ONE}/draw", {})["rounds"]
    assert enter(api, "Late\nLater").json()["rounds"] == [drawn]
    assert api.ok("PATCH", f"{ONE}/entrants/14", {"withdrawn": True})["rounds"] == [drawn]
    (outdated,) = api.ok("PATCH", f"{ONE}/entrants/1", {"withdrawn": True})["rounds"]
    assert (outdated["outdated"], outdated["tables"]) == (True, drawn["tables"])
    assert api.refused("POST", f"{ONE}/start") == (409, "conflict")


def test_a_write_from_a_form_that_another_tablet_has_overtaken_is_refused(api):
    create(api, 8)

    def twice(method, path, body=None):
        seen = {"revision": api.read(ONE)["revision"]}
        body, query = (body | seen, {}) if body is not None else (None, seen)
        after = api.ok(method, ONE + path, body, **query)
        assert api.refused(method, ONE + path, body, **query) == STALE, path
        assert api.read(ONE) == after

    twice("PATCH", "", {"cut_off": "this"})
    twice("POST", "/draw", {})
    assert api.post(f"{ONE}/entrants?revision=2", content="Late").json()["code"] == "stale"
    twice("POST", "/start", {})
    twice("DELETE", "/start")
    api.ok("POST", f"{ONE}/start")
    twice("PUT", "/rounds/1/tables/1/scores", {"scores": SCORES})
    twice("PUT", "/rounds/1/tables/1/scores", {"scores": None})
    twice("POST", "/penalties", LATE)
    twice("DELETE", "/penalties/1")
    twice("PATCH", "/entrants/2", {"withdrawn": True})
    assert api.refused("DELETE", ONE, revision=2) == STALE


def test_two_tablets_type_different_tables_and_a_change_to_the_game_is_not_overwritten(api):
    create(api, 8)
    begin(api)
    opened = {"revision": api.read(ONE)["revision"], "scores": SCORES}
    api.ok("PUT", f"{ONE}/rounds/1/tables/1/scores", opened)
    opened["revision"] = api.ok("PUT", f"{ONE}/rounds/1/tables/2/scores", opened)["revision"]
    api.change(1, "void")
    assert api.refused("PUT", f"{ONE}/rounds/1/tables/1/scores", opened) == STALE


def test_a_start_is_taken_back_with_its_draw_its_entry_and_the_tables_own_rules(api):
    api.ok("POST", "/tables", {"rules": "zoo-3p"})
    create(api, 12)
    api.ok("PATCH", ONE, {"tables": [1]})
    drawn = api.ok("POST", f"{ONE}/draw", {})["rounds"]
    api.ok("POST", f"{ONE}/start")
    back, table = api.ok("DELETE", f"{ONE}/start"), api.read("/tables/1")
    assert (back["status"], back["rounds"], back["warnings"]) == ("entry", drawn, [])
    assert (table["rules"], table["game"], table["seating"]) == ("zoo-3p", None, [None] * 4)
    assert enter(api, "Late").is_success
    game = api.ok("POST", f"{ONE}/start")["rounds"][0]["tables"][0]["game"]
    api.change(game, "events", event=ron(1, 2, 1))
    assert api.refused("DELETE", f"{ONE}/start") == (409, "conflict")


def sitting(api, table):
    return [who and who["player"] for who in api.read(f"/tables/{table}")["seating"]]


def test_a_start_that_is_taken_back_seats_those_whom_it_unseated(counter, api):
    create(api, 3, open_event(1, rules="tenhou-3p"))
    for _ in range(3):
        api.ok("POST", "/tables", {"rules": "zoo-4p"})
    api.seat_new("Stays", "Erased", "Moves", "Fourth")
    api.ok(
        "PUT", "/tables/2/seating", {"seating": [None, {"player": 1, "staff": True}, None, None]}
    )
    api.new_game(ron(1, 2, 1), table=2)
    before = api.read("/tables/2")["seating"]
    api.ok("PATCH", ONE, {"tables": [1]})
    begin(api)
    counter.client("admin").ok("DELETE", "/players/5")
    api.ok("PUT", "/tables/3/seating", {"seating": [{"player": 6}, None, None, None]})
    api.ok("DELETE", f"{ONE}/start")
    assert (sitting(api, 1), sitting(api, 3)[0]) == ([4, None, None, 7], 6)
    assert api.read("/tables/2")["seating"] == before


@pytest.mark.parametrize("how", [("POST", f"{ONE}/release-tables"), ("DELETE", ONE)])
def test_tables_are_given_back_afterwards_except_where_staff_have_moved_on(api, how):
    create(api, 12, open_event(2, more='final = "none"'))
    for _ in range(3):
        api.ok("POST", "/tables", {"rules": "zoo-3p"})
    for round_, cut_off in ((1, "none"), (2, "this")):
        api.ok("PATCH", ONE, {"tables": [1, 2, 3], "cut_off": cut_off})
        begin(api)
        assert api.refused("POST", f"{ONE}/release-tables") == (409, "conflict")
        for table in (1, 2, 3):
            type_in(api, round_, table)
    api.ok("PATCH", "/tables/2", {"rules": "zoo-4p"})
    api.new_game(table=3)
    api.ok(*how)
    rules = [each["rules"] for each in api.read("/tables")["items"]]
    assert rules == ["zoo-3p", "zoo-4p", "tenhou-4p"]
    assert [any(sitting(api, table)) for table in (1, 2, 3)] == [False, False, True]


def test_one_who_withdrew_after_a_start_that_is_taken_back_misses_that_round(api):
    create(api, 5, open_event(2))
    begin(api)
    api.ok("POST", f"{ONE}/penalties", LATE)
    api.ok("PATCH", f"{ONE}/entrants/1", {"withdrawn": True})
    back = api.ok("DELETE", f"{ONE}/start")
    assert ([each["player"] for each in back["entrants"]], back["penalties"]) == ([2, 3, 4, 5], [])


def test_a_penalty_is_removed_and_the_others_stay(api):
    create(api, 8)
    begin(api)
    for player in (1, 2):
        api.ok("POST", f"{ONE}/penalties", LATE | {"player": player})
    api.ok("DELETE", f"{ONE}/penalties/1")
    api.ok("POST", f"{ONE}/penalties", LATE | {"player": 3})
    assert totals(api) == {2: -8000, 3: -8000}
    assert api.refused("DELETE", f"{ONE}/penalties/1") == (404, "not_found")


def test_a_tournament_is_renamed_and_is_deleted_before_it_starts(api):
    create(api, 8)
    assert api.ok("PATCH", ONE, {"title": "秋の陣"})["title"] == {"ja": "秋の陣", "en": "秋の陣"}
    api.ok("DELETE", ONE)
    assert (api.get(ONE).status_code, len(api.read("/players")["items"])) == (404, 8)


def test_one_that_has_started_is_archived_and_outlasts_its_table(counter, api):
    api.ok("POST", "/tables", {"rules": "zoo-4p"})
    create(api, 4, open_event(1))
    api.ok("PATCH", ONE, {"tables": [1]})
    begin(api)
    assert api.refused("DELETE", ONE) == (409, "game_in_play")
    type_in(api, 1, 1)
    api.ok("POST", f"{ONE}/draw", {})
    api.ok("DELETE", ONE)
    assert api.read("/tournaments")["items"] == []
    assert [each["id"] for each in api.read("/tournaments", archived=True)["items"]] == [1]
    assert api.refused("POST", f"{ONE}/penalties", LATE) == (409, "conflict")
    counter.client("admin").ok("DELETE", "/tables/1")
    api.ok("PATCH", ONE, {"archived": False})
    type_in(api, 1, 1, (41000, 29000, 20000, 10000))
    assert "has been removed" in api.post(f"{ONE}/start").json()["detail"]


def test_both_spreadsheets_add_up_and_leave_out_a_game_in_play(api):
    api.ok("POST", "/tables", {"rules": "zoo-4p"})
    create(api, 3, open_event(3, rules="tenhou-3p"))
    enter(api, "Player 4")
    begin(api, [1, 2, None], [3, 4, None])
    for table in (1, 2):
        type_in(api, 1, table, (50000, 35000, 20000))
    api.ok("POST", f"{ONE}/penalties", LATE)
    api.ok("PATCH", f"{ONE}/entrants/4", {"withdrawn": True})
    api.ok("PATCH", ONE, {"tables": [1]})
    api.change(begin(api)["tables"][0]["game"], "events", event=ron(1, 2, 5))
    api.ok("POST", f"{ONE}/penalties", LATE | {"amount": -1000, "reason": "Phone"})

    def rows(name):
        return list(
            csv.DictReader(api.get(f"{ONE}/{name}").content.decode("utf-8-sig").splitlines())
        )

    results, standings = rows("results.csv"), rows("standings.csv")
    assert {row["Round"] for row in results if row["Score"]} == {"Round 1"}
    assert [row["Name"] for row in results].count("Substitute") == 2
    for lines in (results, standings):
        assert [row["Name"] for row in lines if row["Note"] == "Withdrawn"] == ["Player 4"]
    for line in standings:
        theirs = [row for row in results if row["Name"] == line["Name"]]
        added = sum(int(row["Result"] or 0) + int(row["Penalties"]) for row in theirs)
        assert int(line["Total"]) == added == int(line["Round 1: result"]) + int(line["Penalties"])
    assert {line["Reasons for penalties"] for line in standings} == {"", "Late / Phone"}
