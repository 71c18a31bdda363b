"""Tables, rule sets, players and seating."""

from datetime import timedelta

from tests.host.api.counter import Counter, ron


def player(api, name, **more):
    return api.ok("POST", "/players", {"name": name, **more})["id"]


def seat(api, *seating, table=1):
    return api.ok("PUT", f"/tables/{table}/seating", {"seating": seating})


def names(game):
    return [seat["name"] for seat in game["seats"]]


def test_a_change_to_a_table_leaves_the_rest_and_outlasts_a_restart(tmp_path):
    with Counter(tmp_path) as counter:
        api = counter.staff
        api.ok("POST", "/tables", {"rules": "zoo-4p", "name": "窓際"})
        api.ok("PATCH", "/tables/1", {"rules": "marchao-3p", "setup": {"empty_side": 1}})
        table = api.ok("PATCH", "/tables/1", {"setup": {"deal": 0}})
        assert (table["name"], table["sides"], table["setup"]["deal"]) == ("窓際", [0, 2, 3], 0)
        stale = {"revision": table["revision"] - 1, "name": "A"}
        assert api.refused("PATCH", "/tables/1", stale) == (409, "stale")
        assert api.refused("PATCH", "/tables/1", {"nmae": "A"}) == (422, "invalid_request")
        assert api.refused("PATCH", "/tables/1", {"setup": {"deal": False}})[0] == 422
    with Counter(tmp_path) as counter:
        assert counter.staff.read("/tables/1") == table


def test_no_two_tables_go_by_one_name(counter, api):
    api.ok("POST", "/tables", {"rules": "zoo-4p", "name": "3"})
    api.ok("POST", "/tables", {"rules": "zoo-4p", "name": "4"})
    counter.table()
    api.ok("POST", "/tables", {"rules": "zoo-4p"})
    assert [table["name"] for table in api.read("/tables")["items"]] == ["3", "4", "#3", "#4"]
    assert api.refused("PATCH", "/tables/3", {"name": None}) == (409, "conflict")


def test_a_let_keeps_its_start_when_extended_and_marks_its_games(counter, api):
    api.ok("POST", "/tables", {"rules": "tenhou-4p"})
    api.ok("PATCH", "/tables/1", {"use": {"kind": "let"}})
    counter.clock.at += timedelta(hours=1)
    longer = {"use": {"kind": "let", "ends_at": "2026-01-10T22:00:00+09:00"}}
    assert api.ok("PATCH", "/tables/1", longer)["use"]["starts_at"] == "2026-01-10T09:00:00Z"
    backwards = {"use": {"kind": "let", "ends_at": "2026-01-10T17:00:00+09:00"}}
    assert api.refused("PATCH", "/tables/1", backwards) == (409, "conflict")
    assert api.new_game(ron(1, 2, 13), table=1)["use"] == "let"
    api.ok("PATCH", "/tables/1", {"use": {"kind": "out_of_service"}})
    assert api.refused("POST", "/games", {"table": 1}) == (409, "conflict")


def test_rules_come_from_presets_and_the_rules_folder_and_no_other_path(api, tmp_path):
    (tmp_path / "rules").mkdir()
    for path in ("rules/当店.toml", "outside.toml"):
        (tmp_path / path).write_text('extends = "zoo-4p"')
    (tmp_path / "rules/broken.toml").write_text("players = 5")
    assert api.ok("POST", "/tables", {"rules": "当店"})["rules"] == "当店"
    for name in ("../outside", str(tmp_path / "outside.toml")):
        assert api.refused("PATCH", "/tables/1", {"rules": name}) == (404, "not_found")
    assert api.refused("PATCH", "/tables/1", {"rules": "broken"}) == (409, "invalid_rules")
    listed = {each["name"]: each for each in api.read("/rules")["items"]}
    assert "players" in listed["broken"]["trouble"]["en"]
    assert (listed["当店"]["preset"], listed["marchao-3p"]["players"]) == (False, 3)


def test_a_house_file_switches_to_three_within_the_family_that_it_extends(counter, api, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/house.toml").write_text('extends = "chanta-4p"')
    api.ok("POST", "/tables", {"rules": "house"})
    assert counter.client("technician").read("/tables/1/fittings")["other_rules"] == "chanta-3p"


def test_players_are_found_by_any_width_or_case_and_by_the_parlors_own_id(api):
    player(api, "山田 タロウ", external_id="M-1")
    player(api, "Alice")
    for query, found in [({"name": "田ﾀﾛ"}, 1), ({"name": "ａLI"}, 2), ({"external_id": "M-1"}, 1)]:
        assert [each["id"] for each in api.read("/players", **query)["items"]] == [found]
    assert api.read("/players", name="%")["items"] == []
    assert api.refused("PATCH", "/players/2", {"external_id": "M-1"}) == (409, "conflict")
    assert api.ok("PATCH", "/players/1", {"name": "山田"})["external_id"] == "M-1"
    assert api.refused("POST", "/players", {"name": "a\nb"}) == (422, "invalid_request")


def test_seating_names_the_game_in_play_and_carries_over(api):
    api.new_game()
    seat(api, {"player": player(api, "A", external_id="7")}, {}, {"staff": True}, None)
    assert names(api.change(1, "events", event=ron(1, 2, 13))) == ["A", None, None, None]
    seats = api.ok("POST", "/games", {"table": 1, "first_dealer": 2})["seats"]
    assert [(each["side"], each["staff"], each["external_id"]) for each in seats] == [
        (2, True, None),
        (3, False, None),
        (0, False, "7"),
        (1, False, None),
    ]


def test_standing_in_keeps_the_game_the_customers_and_taking_over_does_not(api):
    a, b, staff = (player(api, name) for name in ("A", "B", "Staff"))
    api.new_game()
    seat(api, {"player": a, "stand_in": True}, {"player": b}, {}, {})
    seat(api, {"player": a}, None, {}, {})
    assert names(api.read("/games/1"))[:2] == ["A", "B"]
    seat(api, {"player": a}, {"player": staff, "staff": True}, {}, {})
    first, second, *_ = api.read("/games/1")["seats"]
    assert (first["name"], first["stand_in"], first["staff"]) == ("A", True, False)
    assert (second["name"], second["stand_in"], second["staff"]) == ("Staff", False, True)
    assert api.read("/games/1/trail")["items"][-1]["seats_before"][1]["player"] == b


def test_a_player_sits_in_one_place(api):
    a = {"player": player(api, "A")}
    for rules in ("tenhou-4p", "tenhou-3p"):
        api.ok("POST", "/tables", {"rules": rules})
    seat(api, a, {}, None, None)
    seat(api, None, a, None, None, table=2)
    assert [bool(each) for each in api.read("/tables/1")["seating"]] == [False, True, False, False]
    for seating in ([a, a, None, None], [None, None, None, a]):
        assert api.refused("PUT", "/tables/2/seating", {"seating": seating}) == (409, "conflict")


def test_a_game_that_is_over_is_given_to_its_real_players(api):
    game = api.new_game(ron(1, 2, 13))
    change = {"revision": game["revision"], "seats": [{}, {"player": player(api, "A")}, {}, {}]}
    assert names(api.ok("PUT", "/games/1/seats", change)) == [None, "A", None, None]
    assert names(api.change(1, "corrections", hand=0, events=[])) == [None, "A", None, None]


def test_an_erased_player_is_nowhere_on_the_disk_and_their_games_stay(counter, api, tmp_path):
    new = {"name": "旧姓花子", "external_id": "member-4711"}
    api.ok("POST", "/players", new, headers={"Idempotency-Key": "k"})
    api.ok("PATCH", "/players/1", {"name": "鈴木花子"})
    api.new_game()
    seat(api, {"player": 1}, {}, {}, {})
    api.change(1, "events", event=ron(1, 2, 13), reason="鈴木花子さんの申告")
    api.new_game(table=1)
    position = api.read("/changes")["next"]

    def found():
        disk = b"".join(path.read_bytes() for path in tmp_path.glob("jantaku*"))
        return [text for text in ("花子", "member-4711") if text.encode() in disk]

    assert len(found()) == 2
    counter.client("admin").ok("DELETE", "/players/1")
    assert found() == []
    changed = api.read("/changes", after=position)["items"]
    assert [(game["id"], names(game)) for game in changed] == [(1, [None] * 4), (2, [None] * 4)]
    assert changed[0]["results"]
    assert api.read("/tables/1")["seating"][0]["player"] is None
    assert api.change(2, "events", event=ron(1, 2, 1))["seats"][0]["player"] is None
