"""A tournament's standings and results for a spreadsheet."""

from fastapi import APIRouter, Response

from jantaku.api.access import VIEWER
from jantaku.api.fields import PathId
from jantaku.api.site import Here
from jantaku.api.spreadsheet import RESPONSES, spreadsheet
from jantaku.api.tournament_view import tournament_view
from jantaku.language import Language, Words
from jantaku.sheets.terms import WIND_NAMES

router = APIRouter(
    prefix="/tournaments/{tournament_id}",
    tags=["tournaments"],
    dependencies=[VIEWER],
    default_response_class=Response,
    responses=RESPONSES,
)

_NAME = Words("名前", "Name")
_STANDING_COLUMNS = (
    Words("順位", "Place"),
    _NAME,
    Words("合計", "Total"),
    Words("着順の合計", "Sum of ranks"),
    Words("決勝", "Final"),
    Words("賞品", "Prize"),
    Words("副賞", "Side prize"),
)
_RESULT_COLUMNS = (
    Words("回戦", "Round"),
    Words("卓", "Table"),
    Words("席", "Seat"),
    _NAME,
    Words("点数", "Score"),
    Words("着順", "Rank"),
    Words("成績", "Result"),
)


@router.get("/standings.csv")
async def get_standings_as_csv(
    site: Here, tournament_id: PathId, lang: Language = Language.EN
) -> Response:
    rows = [
        (s.place, s.name, s.total, s.rank_sum, s.final, s.prize, s.side_prize)
        for s in tournament_view(site, tournament_id).standings
    ]
    return spreadsheet(f"tournament_{tournament_id}_standings.csv", _STANDING_COLUMNS, rows, lang)


@router.get("/results.csv")
async def get_results_as_csv(
    site: Here, tournament_id: PathId, lang: Language = Language.EN
) -> Response:
    """A line for each seat of each round that has been drawn."""
    rows = [
        (round_.name, table.name, wind, seat.name, seat.score, seat.rank, seat.result)
        for round_ in tournament_view(site, tournament_id).rounds
        for table in round_.tables
        for wind, seat in zip(WIND_NAMES.values(), table.seats, strict=False)
    ]
    return spreadsheet(f"tournament_{tournament_id}_results.csv", _RESULT_COLUMNS, rows, lang)
