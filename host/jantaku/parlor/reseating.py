"""Follows a table whose staff have switched between three and four players by key."""

from datetime import datetime

from jantaku.game.walls import SIDES
from jantaku.language import Words, players_name, side_name
from jantaku.parlor.table import Table
from jantaku.rules.family import sibling
from jantaku.rules.model import Rules
from jantaku.sheets.terms import joined, rules_title
from jantaku.store.notices import NoticeKind
from jantaku.store.rows import Setup

_SWITCHED = Words(
    "卓のキーで{players}に切り替えられました。ルールは「{rules}」です。",
    "The table was switched to {players} by key. Its rules are {rules}.",
)
_UNSEATED = Words("{side}の方は退席になりました。", "Whoever was at {side} is no longer seated.")


def other_rules(table: Table) -> Rules:
    """For the other number of players: those set or last played, or else a preset of the family."""
    players = 7 - table.rules.players
    for kept in (table.own_rules, table.fittings.get(table.id).other_rules):
        if kept and kept.players == players:
            return kept
    return sibling(table.rules)


def reseated(table: Table, other: Rules, empty_side: int) -> tuple[Rules, Setup]:
    """What the table would have with this side empty, or with none if it is `SIDES`."""
    three, four = sorted((table.rules, other), key=lambda rules: rules.players)
    if empty_side == SIDES:
        return four, table.row.setup
    return three, table.row.setup.model_copy(update={"empty_side": empty_side})


def follow(table: Table, empty_side: int, at: datetime) -> None:
    """The table builds the new walls already, so a game in play is abandoned."""
    rules, setup = reseated(table, other_rules(table), empty_side)
    if rules.players != table.rules.players:
        own = table.own_rules or table.rules
        if own.players != rules.players:
            table.fittings.change(table.id, other_rules=own)
    said = [_SWITCHED.fill(players=players_name(rules.players), rules=rules_title(rules))]
    if empty_side < SIDES and table.row.seating[empty_side]:
        said.append(_UNSEATED.fill(side=side_name(empty_side)))
    table.tell_staff(NoticeKind.RESEATED, joined(said, Words("", " ")), at)
    table.configure(rules, setup, at)
