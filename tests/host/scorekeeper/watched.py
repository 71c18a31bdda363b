"""A scorekeeper with no table: what players do goes straight in, with the rests of a table."""

from jantaku.game.engine import begin
from jantaku.game.record import Start
from jantaku.rules.loader import load_rules
from jantaku.scorekeeper.keeper import Scorekeeper
from jantaku.scorekeeper.observations import QUIET_S, REST_S, Resumed


class Watched:
    def __init__(self, rules="tenhou-4p", *, walls=True, **start):
        self.rules, self.start, self._walls = load_rules(rules), Start(**start), walls
        self.trays = list(begin(self.rules, self.start).scores)
        resumed = Resumed(at=0, trays=tuple(self.trays), dealt=walls)
        self.keeper = Scorekeeper(self.rules, self.start, resumed)
        self.wait(150)

    def wait(self, seconds):
        since_s = self.keeper.now_s
        for rest_s in (REST_S, QUIET_S):
            if seconds > rest_s:
                self.keeper.at(since_s + rest_s)
                self.keeper.rested(rest_s)
        self.keeper.at(since_s + seconds)

    def pay(self, payer, payee, amount, then_s=2):
        """None is the table top."""
        for seat, change, pause_s in ((payer, -amount, 2), (payee, amount, then_s)):
            if seat is not None:
                self.trays[seat] += change
                self.keeper.trays_changed(tuple(self.trays))
            self.wait(pause_s)

    def riichi(self, seat):
        self.pay(seat, None, 1000, 0)
        self.keeper.slot_changed(seat, filled=True)

    def next_hand(self, dealer=None, then_s=150):
        if self._walls:
            self.keeper.walls_raised()
        if dealer is not None:
            self.wait(10)
            self.keeper.dealer_pressed(dealer)
        self.wait(then_s)

    @property
    def hands(self):
        """The round, honba, scores in hundreds and source of each booked hand."""
        return [
            (hand.round, hand.honba, [score // 100 for score in hand.scores], hand.source)
            for hand in self.keeper.state.hands
        ]
