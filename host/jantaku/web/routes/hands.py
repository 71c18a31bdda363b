"""The dialogs in which staff enter and correct hands, and their previews."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter, Path, Response

from jantaku.api.access import STAFF
from jantaku.api.fields import PathId
from jantaku.game.record import MAX_EVENTS
from jantaku.game.refusal import Refusal
from jantaku.parlor.declined import Declined, conflict
from jantaku.parlor.games import find_game, on_its_table
from jantaku.parlor.table import Game
from jantaku.store.rows import GameRow
from jantaku.web import event_words, hand_form, previews, tapped_hand
from jantaku.web.hand_form import HandForm, Unfinished
from jantaku.web.previews import BookedHand, Preview, Unchanged
from jantaku.web.shortcuts import shortcuts
from jantaku.web.visit import Visit, Visiting

router = APIRouter(prefix="/games/{game_id}", dependencies=[STAFF])

HandIndex = Annotated[int, Path(ge=0, le=MAX_EVENTS)]


def render_form(visit: Visit, template: str, row: GameRow, **values: object) -> Response:
    return visit.render(
        template,
        package="jantaku.web",
        status=200,
        row=row,
        rules=row.rules,
        names=visit.names(row),
        hand_form=hand_form,
        tapped_hand=tapped_hand,
        event_words=event_words,
        **values,
    )


def render_preview(
    visit: Visit,
    row: GameRow,
    work_out: Callable[[HandForm], Preview],
    purpose: str,
    booked: BookedHand | None = None,
) -> Response:
    """Whatever stands in the way is said where the preview would be.

    Until a `booked` hand is changed, its likeliest corrections are there.
    """
    preview = tapped = hint = trouble = offered = None
    try:
        form = HandForm.read(visit.request.query_params.multi_items())
        tapped = form.tapped if form.outcome in ("ron", "tsumo") else None
        preview = work_out(form)
    except Unfinished as unfinished:
        hint = unfinished.words
        if booked and isinstance(unfinished, Unchanged):
            offered = shortcuts(booked, visit.names(row), form.reason)
    except (Refusal, Declined) as refusal:
        trouble = refusal.words
    return render_form(
        visit,
        "preview.html",
        row,
        preview=preview,
        tapped=tapped,
        hint=hint,
        shortcuts=offered,
        trouble=trouble,
        purpose=purpose,
    )


def in_play(game: Game | None, hand: int | None = None) -> Game:
    """`hand` is the one that a form was opened for. It must not be entered twice."""
    if game is None or game.finished:
        raise conflict("このゲームは対局中ではありません。", "The game is not in play.")
    if hand not in (None, len(game.row.state.hands)):
        raise conflict(
            "入力中に局が進みました。この画面を閉じて、記録を確認してください。",
            "The game has moved on meanwhile. Close this, and look at what was booked.",
        )
    return game


@router.get("/entry")
async def entry_dialog(visit: Visiting, game_id: PathId, end: bool = False) -> Response:
    row = find_game(visit.site.parlor, game_id)
    game = in_play(on_its_table(visit.site.parlor, row))
    return render_form(
        visit,
        "ending.html" if end else "entry.html",
        row,
        form=HandForm(),
        state=game.keeper.shown.state,
        has_slots=visit.site.parlor.tables[row.table_id].has_controller,
    )


@router.get("/entry/{hand}/preview")
async def entry_preview(visit: Visiting, game_id: PathId, hand: HandIndex) -> Response:
    row = find_game(visit.site.parlor, game_id)
    game = on_its_table(visit.site.parlor, row)
    return render_preview(
        visit, row, lambda form: previews.entry(row, in_play(game, hand).keeper, form), "entry"
    )


@router.get("/corrections/{hand}")
async def correction_dialog(visit: Visiting, game_id: PathId, hand: HandIndex) -> Response:
    row = find_game(visit.site.parlor, game_id)
    booked = BookedHand.of(row, hand)
    return render_form(visit, "correction.html", row, form=booked.form, booked=booked, hand=hand)


@router.get("/corrections/{hand}/preview")
async def correction_preview(visit: Visiting, game_id: PathId, hand: HandIndex) -> Response:
    booked = BookedHand.of(find_game(visit.site.parlor, game_id), hand)
    return render_preview(visit, booked.row, booked.corrected, "correction", booked)
