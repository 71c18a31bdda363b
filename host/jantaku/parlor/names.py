"""Says what to call the people of a game, in messages and on pages."""

from jantaku.language import Words, side_name
from jantaku.store.rows import GameRow, Occupant
from jantaku.store.store import Store


def occupant_name(store: Store, who: Occupant | None, side: int) -> Words:
    if who and who.player and (player := store.players.get(who.player)):
        return Words(player.name, player.name)
    return Words("スタッフ", "Staff") if who and who.staff else side_name(side)


def seat_names(store: Store, row: GameRow) -> list[Words]:
    return [occupant_name(store, *each) for each in zip(row.occupants, row.sides, strict=True)]
