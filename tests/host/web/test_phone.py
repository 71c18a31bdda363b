"""A win from a phone's page, while the table and other phones go on."""

# ruff: noqa: F811

from playwright.sync_api import expect

from jantaku.game.events import Riichi
from tests.host.api.test_at_a_table import wait
from tests.host.api.test_phones import PAID, hands, pay
from tests.host.web.browser import Screen, browser, shop  # noqa: F401


def fill_in(phone, key, han=3):
    phone.page.goto(f"/t/{key}")
    phone.tap("和了を入力")
    phone.choose("0.seat", 1)
    phone.choose("discarder", 2)
    phone.choose("0.value", han)


def send(phone):
    phone.dialog.locator("output:not([inert]) .primary").click()


def test_two_phones_and_the_sticks_make_one_hand(browser, shop):
    players, key = shop.table(), shop.staff.read("/tables/1/guest-key")["key"]
    players.begin_game()
    players.next_walls()
    wait(players, 120)
    with (
        Screen(browser, shop.url, "phone", "ja") as first,
        Screen(browser, shop.url, "phone", "ja") as second,
    ):
        for phone in first, second:
            fill_in(phone, key)
            expect(phone.dialog.locator("output:not([inert])")).to_contain_text("+3,900")
        pay(players, then_s=35)
        first.confirm()
        expect(first.page.get_by_role("status")).to_contain_text("+3,900")
        first.look("phone-amends")
        wait(players, 1)
        players.answer(1, yes=True)
        send(second)
        expect(second.page.locator("#toast")).to_contain_text("すでに記録されています")
        second.look("phone-second")
        assert hands(shop.staff, players) == [("entered", PAID)]

        players.next_walls()
        wait(players, 120)
        players.riichi(Riichi(seat=0))
        wait(players, 5)
        fill_in(first, key, han=2)
        expect(first.dialog.locator("output:not([inert])")).to_contain_text("+3,900")
        players.riichi(Riichi(seat=3))
        wait(players, 5)
        send(first)
        expect(first.page.locator("#toast")).to_contain_text("卓の点数が動いた")
        expect(first.dialog.locator("output:not([inert])")).to_contain_text("+4,900")
        first.look("phone-riichi")
        first.confirm()
