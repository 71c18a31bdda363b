"""Reads records a line at a time, has each one played, and prints an answer for each."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import BinaryIO

import typer

from jantaku.game.answer import Answer, ErrorAnswer
from jantaku.game.engine import check_record
from jantaku.game.record import MAX_RECORD_BYTES, Record, read_record
from jantaku.game.refusal import Refusal, invalid
from jantaku.game.state import State
from jantaku.language import Language, Words
from jantaku.rules.loader import load_rules
from jantaku.rules.model import Rules
from jantaku.rules.problems import RulesError

_REFUSED = Words("{line}行目: {cause} [{code}]", "Line {line}: {cause} [{code}]")
_EMPTY = Words("記録が1件もありません。", "The file holds no records.")


Player = Callable[[Rules, Record], tuple[State, Answer]]
"""Plays a well-formed record, or raises `Refusal`."""


def answer_records(file: BinaryIO, play: Player, *, as_json: bool, language: Language) -> None:
    """A bad record does not stop the rest, but makes the exit status 1."""
    refused, number = False, 0
    load = lru_cache(maxsize=64)(_load)
    for number, line in _lines(file):
        try:
            record = read_record(line)
            rules = load(record.rules) if isinstance(record.rules, str) else record.rules
            check_record(rules, record)
            state, answer = play(rules, record)
        except Refusal as refusal:
            refused = True
            if as_json:
                typer.echo(ErrorAnswer.of(refusal).model_dump_json().encode())
            else:
                said = _REFUSED.say(language, line=number, cause=refusal.words, code=refusal.code)
                typer.echo(said, err=True)
            continue
        if as_json:
            typer.echo(answer.model_dump_json().encode())
        else:
            _print_sheet(rules, state, language)
    if not number:
        typer.echo(_EMPTY.say(language), err=True)
    if refused:
        raise typer.Exit(1)


def _print_sheet(rules: Rules, state: State, language: Language) -> None:
    from jantaku.sheets.score_sheet import score_sheet
    from jantaku.sheets.terminal import show

    show(score_sheet(rules, state, language))


def _load(name_or_path: str) -> Rules:
    try:
        return load_rules(name_or_path)
    except RulesError as error:
        raise invalid(error.say(Language.JA), error.say(Language.EN)).within("rules") from None


def _lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, numbered. Of one past the limit, only the start is kept."""
    chunks = iter(lambda: file.readline(MAX_RECORD_BYTES + 1), b"")
    for number, line in enumerate(chunks, 1):
        if len(line) > MAX_RECORD_BYTES or line.removeprefix(BOM_UTF8).strip():
            yield number, line
        if len(line) > MAX_RECORD_BYTES and not line.endswith(b"\n"):
            next((rest for rest in chunks if rest.endswith(b"\n")), None)
