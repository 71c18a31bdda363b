"""Finished games by business day, for each table and each player."""

from datetime import timedelta

from fastapi import APIRouter, Response

from jantaku.api.access import VIEWER
from jantaku.api.routes.reports import Days, Period, report_players, report_tables
from jantaku.language import Words
from jantaku.web.visit import Visiting

router = APIRouter()


@router.get("/reports", dependencies=[VIEWER])
async def reports_page(visit: Visiting, days: Period) -> Response:
    tables, players = await report_tables(visit.site, days), await report_players(visit.site, days)
    ranked = sorted(players.items, key=lambda line: (line.rules, -line.result))
    today, day = visit.site.calendar.day_of(visit.site.now()), timedelta(days=1)
    month_before = today.replace(day=1) - day
    periods = [
        (Words("今日", "Today"), Days(today, today)),
        (Words("昨日", "Yesterday"), Days(today - day, today - day)),
        (Words("今月", "This month"), Days(today.replace(day=1), today)),
        (Words("先月", "Last month"), Days(month_before.replace(day=1), month_before)),
    ]
    return visit.render(
        "reports.html", days=days, periods=periods, tables=tables.items, players=ranked
    )
