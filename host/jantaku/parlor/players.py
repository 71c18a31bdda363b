"""Adds, changes and erases the parlor's players."""

from jantaku.parlor import news
from jantaku.parlor.declined import conflict, no_such
from jantaku.parlor.parlor import Parlor
from jantaku.store.rows import Occupant, Player


def find_player(parlor: Parlor, player_id: int) -> Player:
    if player := parlor.store.players.get(player_id):
        return player
    raise no_such("プレイヤー", "player", player_id)


def save_player(parlor: Parlor, player_id: int | None, name: str, external_id: str | None) -> int:
    """Without an id, it adds one."""
    players = parlor.store.players
    holders = players.page(external_id=external_id, limit=1) if external_id else []
    if other := next((each for each in holders if each.id != player_id), None):
        raise conflict(
            f"会員番号「{external_id}」は、すでに{other.name}さんが使っています。",
            f"{other.name} (player {other.id}) has the member number {external_id} already.",
        )
    with parlor.transaction():
        if player_id is None:
            player_id = players.add(name, external_id).id
        else:
            players.save(Player(id=player_id, name=name, external_id=external_id))
        news.announce(parlor.store, news.PlayerChanged(at=parlor.clock.now(), player=player_id))
    return player_id


def erase_player(parlor: Parlor, player_id: int) -> None:
    """Where they sit or sat, somebody without a name does."""
    store, now = parlor.store, parlor.clock.now()

    def unnamed(who: Occupant | None) -> Occupant | None:
        return who.model_copy(update={"player": None}) if who and who.player == player_id else who

    with parlor.transaction():
        store.players.erase(find_player(parlor, player_id))
        for each in parlor.tables.values():
            theirs = [*each.row.seating, *(each.game.row.occupants if each.game else ())]
            if any(who and who.player == player_id for who in theirs):
                with parlor.changing(each.id) as table:
                    if game := table.game:
                        game.row = store.game(game.row.id) or game.row
                    seating = tuple(map(unnamed, table.row.seating))
                    table.revise(table.row._replace(seating=seating), now)
        news.announce(store, news.PlayerErased(at=now, player=player_id))
