"""A table that the daemon holds."""

from urllib.parse import quote

from jantaku.language import Words
from jantaku.link.conversation import Chunk
from jantaku.store.fittings import Calibration, Tuning
from jantaku.store.notices import Notice
from jantaku.store.rows import Setup
from jantaku.tech.error import TechError
from jantaku.tech.reach import replies
from jantaku.tech.reach.client import Client
from jantaku.tech.reach.line import Line, PastFault
from jantaku_protocol import codec, wire

_NO_CONTROLLER = Words(
    "卓「{name}」にはコントローラーがつながっていません。ケーブルを確認するか、"
    "jantaku table replace で割り当ててください。",
    "No controller has connected as table {name}. Check its cable, or give it one with "
    "`jantaku table replace`.",
)


class RelayedLine(Line):
    def __init__(self, client: Client, table: replies.Table) -> None:
        self.id, self.name = table.id, table.name
        self.has_controller = table.firmware is not None
        self.in_game = table.game is not None and table.game.status != "finished"
        self._client, self._path, self._after = client, f"/tables/{table.id}", 0

    def table(self) -> replies.Table:
        return self._client.call("GET", self._path, replies.Table)

    def fittings(self) -> replies.Fittings:
        return self._client.call("GET", f"{self._path}/fittings", replies.Fittings)

    def chip_id(self) -> str:
        if (chip_id := self.fittings().chip_id) is None:
            raise TechError(_NO_CONTROLLER, name=self.name)
        return chip_id

    def players_under(self, rules: str) -> int:
        return self._client.call("GET", f"/rules/{quote(rules, safe='')}", replies.RuleSet).players

    def rename(self, name: str) -> None:
        self.name = self._client.call("PATCH", self._path, replies.Table, name=name).name

    def configure(self, rules: str | None, setup: Setup) -> None:
        self._client.call("PATCH", self._path, replies.Table, rules=rules, setup=setup)

    def refit(self, **changes: str | Tuning | Calibration | None) -> None:
        """By the names in `Fittings`. What is None or left out stays as it is."""
        self._client.call("PATCH", f"{self._path}/fittings", replies.Fittings, **changes)

    def faults(self) -> list[PastFault]:
        notices = self._client.call("GET", f"{self._path}/faults", replies.Items[Notice])
        return [PastFault(each.at, Words(**dict(each.text))) for each in notices.items]

    def traffic(self) -> list[Chunk]:
        self._need_controller()
        path = f"{self._path}/traffic?after={self._after}"
        chunks = [
            Chunk(each.number, each.at_ms, each.from_table, bytes.fromhex(each.hex))
            for each in self._client.call("GET", path, replies.Items[replies.Traffic]).items
        ]
        self._after = chunks[-1].number if chunks else self._after
        return chunks

    def _exchange(self, query: codec.Message) -> codec.Message:
        self._need_controller()
        asked = wire.build(query).hex()
        answer = self._client.call("POST", f"{self._path}/queries", replies.Message, hex=asked)
        return wire.parse(bytes.fromhex(answer.hex))

    def _need_controller(self) -> None:
        if not self.has_controller:
            raise TechError(_NO_CONTROLLER, name=self.name)
