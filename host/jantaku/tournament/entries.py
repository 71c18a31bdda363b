"""Reads names from a list as it was typed, pasted from a spreadsheet, or saved as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple
from unicodedata import category, normalize

from jantaku.language import Words, folded
from jantaku.rules.problems import quoted

MAX_NAME = 100

Encoding = Literal["utf-8", "shift_jis"]
# What Excel calls Shift_JIS is Windows' own, with 髙 and 﨑 in it.
_CODECS = {"utf-8": "utf-8-sig", "shift_jis": "cp932"}
_SEPARATORS = "\t,;"
# Folded. Where a file has several of these columns, the earliest here holds the names.
_HEADERS = (
    *("name", "names", "fullname", "playername", "氏名", "名前", "お名前", "なまえ", "選手名"),
    *("参加者名", "プレイヤー名", "プレーヤー名", "ハンドルネーム", "ニックネーム", "nickname"),
    *("player", "players", "entrant", "entrants", "参加者", "選手", "プレイヤー"),
)
_TITLE_ROWS = 3
_SMALLEST_TABLE = 3
_NUMBER = re.compile(r"\d+\.?")
_BULLET = re.compile(r"(\d+[.)．）、]|[-*•・])\s*(?=\S)")
_FIRST_MARK = re.compile(r"0*1(?!\d)|\D")
# A ruled line, a chat's code fence, or Excel's note of the separator.
_RULE = re.compile(r"[-=_`─]{3,}|```\w+|sep=.?")


class EntryError(ValueError):
    def __init__(self, ja: str, en: str) -> None:
        self.words = Words(ja, en)
        super().__init__(en)


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_names(
    file: bytes,
    encoding: Encoding = "utf-8",
    column: str | None = None,
    entered: Iterable[str] = (),
) -> list[str]:
    """All of them in order, or `EntryError`. `column` is the header over the names."""
    text = _text(file, encoding)
    readings = [_rows(text, separator) for separator in _SEPARATORS]
    readings.sort(key=lambda rows: -sum(len(row.cells) for row in rows))
    rows = _under_header(readings, (_as_header(column),) if column else _HEADERS)
    if rows is None and column:
        raise EntryError(
            f"見出し {quoted(column)} がありません。", f"No column is headed {quoted(column)}."
        )
    names = _unlisted(_without_header(readings[0]) if rows is None else rows)
    if not names:
        raise EntryError("名前がありません。", "There are no names in it.")
    _check(names, entered)
    return [name for _, name in names]


def _text(file: bytes, encoding: Encoding) -> str:
    try:
        text = file.decode(_CODECS[encoding])
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise EntryError(
            f"文字コードが {encoding} ではありません。日本語版 Excel の「CSV」なら Shift_JIS を"
            "選び、それ以外は「CSV UTF-8」で保存し直してください。",
            f"The list is not {encoding} text. For plain CSV from Japanese Excel, choose the "
            'encoding shift_jis. Save anything else again as "CSV UTF-8", and choose utf-8.',
        )
    return text


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = (_Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [row for row in rows if any(row.cells)]


def _as_header(cell: str) -> str:
    return folded(cell).replace("_", "")


def _under_header(
    readings: list[list[_Row]], headers: tuple[str, ...]
) -> list[tuple[int, str]] | None:
    """A title may be a header's word too, so the widest row that has one is the header."""
    found = [
        (-sum(map(bool, row.cells)), -len(row.cells), headers.index(word), index, column, reading)
        for reading, rows in enumerate(readings)
        for index, row in enumerate(rows)
        for column, cell in enumerate(row.cells)
        if (word := _as_header(cell)) in headers
    ]
    if not found:
        return None
    *_, index, column, reading = min(found)
    header, *rows = readings[reading][index:]
    if sum(map(bool, header.cells)) == 1:
        if index > _TITLE_ROWS:
            word = quoted(header.cell(column))
            raise EntryError(
                f"{header.line}行目の {word} が見出しか名前か分かりません。見出しなら、それより上の"
                "行を消してください。名前なら、表記を変えてください。",
                f"Line {header.line}: {word} may be a header or a name. If it is a header, delete "
                "the lines above it. If it is a name, write it otherwise.",
            )
        rows = [_one_cell(row, len(header.cells)) for row in rows]
    names = [(row.line, row.cell(column)) for row in rows]
    return [(line, name) for line, name in names if name and _as_header(name) not in headers]


def _one_cell(row: _Row, width: int) -> _Row:
    if any(row.cells[width:]):
        raise _several_columns(row.line)
    return row


def _without_header(rows: list[_Row]) -> list[tuple[int, str]]:
    """One name on a line, which may be numbered."""
    rows = [_Row(line, [cell for cell in cells if cell]) for line, cells in rows]
    rows = [row for row in rows if not _RULE.fullmatch("".join(row.cells))]
    if any(map(_numbered, rows)):
        # A sign-up sheet has numbers that nobody took.
        rows = [row for row in rows if row.cells[1:] or not _NUMBER.fullmatch(row.cells[0])]
    rows = _below_title(rows)
    for row in rows:
        if len(row.cells) > 1 and not _numbered(row):
            raise _several_columns(row.line)
    return [(line, cells[-1]) for line, cells in rows]


def _numbered(row: _Row) -> bool:
    return len(row.cells) == 2 and _NUMBER.fullmatch(row.cells[0]) is not None


def _below_title(rows: list[_Row]) -> list[_Row]:
    """What stands above a list that counts from 1 or has bullets is its title. Other lines that
    are set apart at the top may be a title or names, so they are refused."""
    listed = [_numbered(row) or _BULLET.match(row.cells[0]) is not None for row in rows]
    above = listed.count(False)
    if above <= _TITLE_ROWS and len(rows) - above > 1 and all(listed[above:]):
        if _FIRST_MARK.match(normalize("NFKC", rows[above].cells[0])):
            return rows[above:]
        doubtful = above > 0
    else:
        # Lines that follow one another have the same distance from their place in the list.
        runs = groupby(row.line - place for place, row in enumerate(rows))
        first, *others = [len(list(run)) for _, run in runs] or [0]
        doubtful = first < _SMALLEST_TABLE and first < max(others, default=0)
    if doubtful:
        line, text = rows[0].line, quoted(rows[0].cells[0])
        raise EntryError(
            f"{line}行目の {text} が表題か名前か分かりません。最初の名前のすぐ上に「名前」と書いた"
            "行を入れるか、表題を消してください。",
            f'Line {line}: {text} may be a title or a name. Add a line "Name" just above the '
            "first name, or delete the title.",
        )
    return rows


def _unlisted(names: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Without what a list from a chat has: ruled lines, and a bullet or number on every name."""
    names = [(line, name) for line, name in names if not _RULE.fullmatch(name)]
    if len(names) > 1 and all(_BULLET.match(name) for _, name in names):
        return [(line, _BULLET.sub("", name, count=1)) for line, name in names]
    return names


def _several_columns(line: int) -> EntryError:
    return EntryError(
        f"{line}行目に複数の列があります。1行に1人ずつ書くか、名前の列の見出しを「名前」にするか、"
        "その見出しを指定してください。",
        f"Line {line} has several columns. Put one name on a line, or head the column of names "
        '"Name", or give its header as the column.',
    )


def _check(names: list[tuple[int, str]], entered: Iterable[str]) -> None:
    seen: dict[str, int | None] = dict.fromkeys(map(folded, entered))
    for line, name in names:
        shown = quoted(name)
        if len(name) > MAX_NAME or any(category(c) in ("Cc", "Zl", "Zp") for c in name):
            raise EntryError(
                f"{line}行目: 名前は改行や制御文字のない{MAX_NAME}文字以内にしてください"
                f"（{shown}）。",
                f"Line {line}: a name is one line of at most {MAX_NAME} printable characters, "
                f"not {shown}.",
            )
        if (first := seen.setdefault(folded(name), line)) != line:
            ja, en = (f"{first}行目にもあります", f"is on line {first} too")
            if first is None:
                ja, en = "登録済みです", "has entered already"
            raise EntryError(
                f"{line}行目: {shown} は{ja}。別の人なら、区別できる名前にしてください。",
                f"Line {line}: {shown} {en}. If they are two people, make the names differ.",
            )
