"""What needs a browser besides the evening: tablet scoring, tokens and a bad network."""

from playwright.sync_api import expect

from tests.host.web.browser import Screen, browser, desk, shop  # noqa: F401


def test_a_table_with_no_controller_is_set_up_and_scored_from_the_tablet(desk, shop):  # noqa: F811
    page = desk.page
    page.goto("/")
    desk.tap("+ Add a table")
    desk.tap("Add", within=desk.dialog)
    page.locator("#table-1 .centre").click()
    page.get_by_role("link", name="Set up").click()
    desk.tap("Let to a party")
    desk.tap("20:00")
    expect(page.locator("h1")).to_contain_text("Let 18:00–20:00")
    page.locator("[name=name]").fill("Window")
    page.locator("[name=rules]").select_option("tenhou-3p")
    page.locator("[name='setup.empty_side:json'][value='0']").check()
    desk.tap("Save")
    desk.tap("Side 3")
    desk.tap("Enter a result or foul")
    desk.choose("outcome", "draw")
    desk.choose("riichi", "normal:1")
    desk.choose("tenpai", 1)
    desk.confirm()
    expect(page.locator(".score")).to_have_text(["34,000", "34,000", "36,000"])
    table = shop.staff.read("/tables/1")
    assert (table["name"], table["game"]["sides"]) == ("Window", [2, 3, 1])


def test_a_tap_whose_answer_is_lost_says_so_and_is_not_done_twice(desk, shop):  # noqa: F811
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    desk.page.goto("/players")
    desk.tap("+ Add a player")
    desk.dialog.locator("[name=name]").fill("Kiku")
    desk.page.route("**/api/v1/players", lose_the_answer, times=1)
    desk.tap("Save")
    expect(desk.page.locator("#toast")).to_contain_text("No answer")
    desk.tap("Save")
    expect(desk.dialog).to_be_hidden()
    assert [player["name"] for player in shop.staff.read("/players")["items"]] == ["Kiku"]


def test_a_page_says_when_it_is_disconnected_and_catches_up(desk, shop):  # noqa: F811
    page, banner = desk.page, desk.page.locator("#disconnected")
    page.goto("/")
    page.route("**/", lambda route: route.abort())
    shop.staff.new_game()
    expect(banner).to_be_visible()
    desk.look("disconnected")
    page.unroute("**/")
    expect(banner).to_be_hidden()
    expect(page.locator(".score")).to_have_count(4)


def test_a_notice_sounds(desk, shop):  # noqa: F811
    page = desk.page
    page.add_init_script(
        "OscillatorNode.prototype.start = () => (document.title = 'chimed');"
        "OscillatorNode.prototype.stop = () => {};"
    )
    page.goto("/reports")
    page.locator("h1").click()
    assert page.title() != "chimed"
    shop.staff.new_game({"type": "draw", "tenpai": []}, {"type": "end"})
    expect(page).to_have_title("chimed")


def test_a_new_token_signs_a_tablet_in_until_it_is_revoked(browser, desk, shop):  # noqa: F811
    desk.page.goto("/tokens")
    desk.page.locator("[name=name]").fill("Counter")
    desk.tap("Make token")
    desk.tap("Sign a tablet in", within=desk.dialog)
    expect(desk.dialog.locator(".qr")).to_be_visible()
    desk.look("link")
    with Screen(browser, shop.url, "phone", "ja") as tablet:
        tablet.page.goto(desk.dialog.locator(".secret").inner_text())
        expect(tablet.page.locator(".who")).to_have_text("Counter")
        tablet.tap("English")
        expect(tablet.page.locator("html")).to_have_attribute("lang", "en")
        desk.tap("Close")
        desk.tap("Revoke", within=desk.page.get_by_role("row").filter(has_text="Counter"))
        expect(desk.page.get_by_text("Revoked")).to_be_visible()
        shop.staff.new_game()
        expect(tablet.page.locator("[name=token]")).to_be_visible()


def test_figures_have_one_width_and_the_rule_card_keeps_its_lines(desk, shop, tmp_path):  # noqa: F811
    (tmp_path / "rules").mkdir(exist_ok=True)
    uma = [[0, 0, 0], [30000, -10000, -20000], [20000, 0, -20000], [0, 0, 0]]
    (tmp_path / "rules/house.toml").write_text(f"players = 3\nresults.uma_by_players_above = {uma}")
    shop.staff.new_game(rules="house")
    desk.look("rule-card", "/tables/1/rules")
    expect(desk.page.locator("main")).to_have_css("font-variant-numeric", "tabular-nums")
    assert "\n1: " in desk.page.get_by_role("cell", name="By how many finish").inner_text()
