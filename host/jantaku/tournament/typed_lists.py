"""Finds the names in lines as people type them in a chat: under a title, numbered or bulleted."""

import re
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from jantaku.language import Words
from jantaku.rules.problems import quoted

TITLE_LINES = 3
_SMALLEST_TABLE = 3
_CIRCLED = "[①-⒛⓫-⓴❶-➓㉑-㉟㊱-㊿]"
_NUMBERED = re.compile(
    rf"(?:\d+\s?[.．:：](?!\d)|\d+[)）、，]|[(（\[]\d{{1,3}}[)）\]]|{_CIRCLED}[.．:：]?"
    r"|no[.．]\s?\d+[.．:：]?|\d+番(?!\S)|\d{1,3}\s+(?=[ぁ-鿿ｦ-ﾟ]))\s*",
    re.IGNORECASE,
)
_BULLETED = re.compile(r"(?:[•・･]|[-*●○](?!\S))\s*")
# A name may begin like these, so they go only if every line has one.
_LOOSE = re.compile(r"(?:\d+[.．:：]|\d+\s|\d{1,3}(?=[^\x00-\x7f\d])|[-*●○])\s*(?=\S)")
_FIRST_MARK = re.compile(r"\D*0*1(?!\d)|[-*•・●○]")
# A ruled line, a chat's code fence, Excel's note of the separator, or the close of a list.
_FILLER = re.compile(
    r"[-=_`─]{3,}|```\w+|sep=.?|(?:以上|合?計)[、。:：\s]*(?:\d+[名人])?(?:です)?。?"
)
_TITLE = re.compile(
    r"参加者|出場者|名簿|一覧|リスト$|エントリー|大会|[杯戦]$|カップ$|トーナメント|キャンセル待ち|\d+月\d+日"
    r"|\d+/\d+|[:：]$|^【.*】$|\b(?:entry list|entries|participants|tournament|cup|waiting list)\b",
    re.IGNORECASE,
)
_COMMAS = re.compile(r"\s*[、，､]\s*")
_WORD = r"[^\x00-\x7f\s・／]+"
_SEVERAL = re.compile(rf"\S\s*{_CIRCLED}|\s\d+[.．)）]\D|{_WORD}(?:[\s・/／]+{_WORD}){{2}}")


class EntryError(ValueError):
    def __init__(self, ja: str, en: str) -> None:
        self.words = Words(ja, en)
        super().__init__(en)


class Line(NamedTuple):
    number: int
    text: str


def without_filler(lines: list[Line]) -> list[Line]:
    return [line for line in lines if not _FILLER.fullmatch(line.text)]


def below_title(lines: list[Line]) -> list[Line]:
    """Drops what stands above a list that counts from 1 or has bullets, which is its title.

    Other lines that are set apart or worded like a title may be names, so they are refused.
    """
    listed = [_mark(line.text) is not None or line.text[0] in "-*" for line in lines]
    above = listed.index(True) if any(listed) else len(lines)
    if 0 < above <= TITLE_LINES and above < len(lines):
        first = normalize("NFKC", lines[above].text)
        if listed.count(True) > 1 and _FIRST_MARK.match(first):
            return lines[above:]
        if all(listed[above:]):
            raise _title_or_name(lines[0])
    # Lines that follow one another have the same distance from their place in the list.
    runs = groupby(line.number - place for place, line in enumerate(lines))
    first_run, *others = [len(list(run)) for _, run in runs] or [0]
    if above and first_run < _SMALLEST_TABLE and first_run < max(others, default=0):
        raise _title_or_name(lines[0])
    titles = [line for line in lines if _TITLE.search(line.text) and not _mark(line.text)]
    if 0 < 2 * len(titles) <= len(lines):
        raise _title_or_name(titles[0])
    return lines


def without_marks(lines: list[Line]) -> list[Line]:
    """Takes numbers and bullets off, and drops the numbers that nobody took."""
    numbered = [line for line in lines if _NUMBERED.match(line.text)]
    if numbered:
        lines = [line for line in lines if not re.fullmatch(r"\d\d?", line.text)]
    marks = [_mark(line.text) or _LOOSE.match(line.text) for line in lines]
    rests = [line.text[mark.end() :] for line, mark in zip(lines, marks, strict=True) if mark]
    alike = len({line.text[0].isdigit() for line in lines}) == 1
    # 1号 and 2号 are names.
    if not (alike and len(rests) == len(lines) and len(set(rests)) > 1):
        marks = [_mark(line.text) for line in lines]
        if 2 * len(numbered) > len(lines) and None in marks:
            raise _remark_or_name(lines[marks.index(None)])
    names = (
        Line(line.number, line.text[mark.end() if mark else 0 :])
        for line, mark in zip(lines, marks, strict=True)
    )
    return [name for name in names if name.text]


def one_to_a_line(lines: list[Line], *, headed: bool) -> list[Line]:
    """Splits a lone line at Japanese commas. On several lines, those may part columns instead."""
    if len(lines) == 1:
        number, text = lines[0]
        lines = without_marks([Line(number, name) for name in _COMMAS.split(text) if name])
    lines = [Line(number, text.rstrip("、，､")) for number, text in lines]
    for number, text in lines:
        if _COMMAS.search(text) or (not headed and _SEVERAL.search(text)):
            raise EntryError(
                f"{number}行目の {quoted(text)} は、複数の名前かもしれません。1行に1人ずつ書いて"
                "ください。1人の名前なら、読点を除き、名簿の先頭に「名前」の行を入れてください。",
                f"Line {number}: {quoted(text)} may be several names. Put one on a line. If it is "
                'one, write it without commas, and add a line "Name" above the list.',
            )
    return lines


def _mark(text: str) -> re.Match[str] | None:
    return _NUMBERED.match(text) or _BULLETED.match(text)


def _title_or_name(line: Line) -> EntryError:
    number, text = line.number, quoted(line.text)
    return EntryError(
        f"{number}行目の {text} が表題か名前か分かりません。最初の名前のすぐ上に「名前」と書いた"
        "行を入れるか、表題を消してください。",
        f'Line {number}: {text} may be a title or a name. Add a line "Name" just above the '
        "first name, or delete the title.",
    )


def _remark_or_name(line: Line) -> EntryError:
    number, text = line.number, quoted(line.text)
    return EntryError(
        f"{number}行目の {text} には番号がありません。名前なら番号を付け、そうでなければ"
        "消してください。",
        f"Line {number}: {text} has no number. Give it one if it is a name, or else delete it.",
    )
