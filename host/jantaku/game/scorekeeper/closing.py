"""The end of a game, when the sticks may start going back before its last hand is booked.

Sticks on their way back can pass through legal payments, and a payment can leave a tray at the
starting score. Of the trays that would end the game, those that stood longest are taken.
"""

from jantaku.game.events import Source, Stop
from jantaku.game.scorekeeper.evidence import QUIET_S, Amounts, Evidence
from jantaku.game.scorekeeper.reading import Reading, Verdict, read_at
from jantaku.game.scorekeeper.trays import minus
from jantaku.game.state import State, Status
from jantaku.rules.model import Rules

# Players look at their results for at least this long.
_LOOKING_S = 5


def starting_trays(rules: Rules) -> Amounts:
    return (rules.game.starting_score,) * rules.players


def note_ending(rules: Rules, booked: State, seen: Evidence, now: Reading) -> None:
    """Just before the trays change: keeps them, if they are the best account of a last hand."""
    trays, ending, stood_s = seen.trays, seen.ending_trays, seen.now_s - seen.moved_s
    if trays is None or booked.status is Status.FINISHED:
        return
    if now.verdict is Verdict.UNEXPLAINED and now.adds_up and stood_s >= _LOOKING_S:
        now = read_at(rules, booked, seen, trays)
    state, exact = now.line.state, now.verdict is Verdict.ENDED
    if now.verdict is Verdict.AGREED and state.status is Status.DEALER_CHOICE:
        # The last dealer has not answered. With walls up, they are more likely playing on.
        seen.ending_trays, seen.ending_stood_s = trays, 0 if seen.raises_s else stood_s
    elif exact or (len(state.hands) > len(booked.hands) and not sum(now.owed)):
        best_s = 0 if ending is None else seen.ending_stood_s
        took_pot = exact and sum(trays) > sum(ending or trays)
        if ending is None or took_pot or stood_s > best_s or not _homeward(rules, ending, trays):
            seen.ending_trays = None if state.status is Status.PLAYING else trays
            seen.ending_stood_s = max(stood_s, best_s)


def note_agreement(rules: Rules, seen: Evidence) -> None:
    """Trays at the scores again were only change, unless that put the winner's sticks back."""
    if (
        seen.rested_s >= QUIET_S
        or seen.ending_stood_s < _LOOKING_S
        or not _one_is_back(rules, seen)
    ):
        seen.ending_trays = None


def sticks_going_back(rules: Rules, booked: State, seen: Evidence, now: Reading) -> bool:
    """A tray has been brought to the starting score after what looked like the last hand."""
    trays, ending = seen.trays, seen.ending_trays
    if trays is None or ending is None or trays == ending or sum(trays) < sum(ending):
        return False
    stood = read_at(rules, booked, seen, ending)
    if trays == starting_trays(rules):
        # If those trays fitted no outcome and the deposits were taken since, it was half a payment.
        return stood.verdict is not Verdict.UNEXPLAINED or sum(trays) == sum(ending)
    if stood.verdict is not Verdict.ENDED:
        return False
    if trays == stood.line.state.scores != stood.line.state.paid_scores:
        # First place has taken the deposits that were left.
        return True
    if now.verdict is Verdict.AGREED or now.likely or not _one_is_back(rules, seen):
        return False
    given_up = now.verdict is Verdict.UNEXPLAINED and seen.rested_s >= QUIET_S
    return given_up or seen.ending_stood_s >= _LOOKING_S


def _homeward(rules: Rules, ending: Amounts, trays: Amounts) -> bool:
    start = starting_trays(rules)
    return sum(map(abs, minus(trays, start))) < sum(map(abs, minus(ending, start)))


def _one_is_back(rules: Rules, seen: Evidence) -> bool:
    trays, ending, start = seen.trays, seen.ending_trays, rules.game.starting_score
    if trays is None or ending is None or not _homeward(rules, ending, trays):
        return False
    return any(was != at == start for was, at in zip(ending, trays, strict=True))


def as_it_stood(rules: Rules, booked: State, seen: Evidence) -> Reading:
    """The game's end, read from the trays as they were before the sticks went back."""
    assert seen.ending_trays is not None
    reading = read_at(rules, booked, seen, seen.ending_trays)
    line = reading.line
    if line.state.status is Status.DEALER_CHOICE:
        line = line.then(rules, Stop(at=seen.now_s, source=Source.GUESSED))
    return reading._replace(line=line)


def all_paid_that_can_be(rules: Rules, finished: State, trays: Amounts, owed: Amounts) -> bool:
    """A busted player may stop at an empty tray, and nobody need pay once the sticks are back."""
    emptied = (
        tray == -rules.sticks.float for tray, debt in zip(trays, owed, strict=True) if debt > 0
    )
    return (not sum(owed) and all(emptied)) or trays in (finished.scores, starting_trays(rules))
