"""Reads records one at a time, has each one played, and prints an answer for each."""

from collections.abc import Callable
from functools import lru_cache
from typing import BinaryIO

import typer

from jantaku.cli.record_file import records_in
from jantaku.game.answer import Answer, ErrorAnswer
from jantaku.game.engine import check_record
from jantaku.game.record import AnyRecord
from jantaku.game.refusal import Refusal, invalid
from jantaku.game.state import State
from jantaku.language import Language, Words
from jantaku.rules.loader import load_rules
from jantaku.rules.model import Rules
from jantaku.rules.problems import RulesError

_REFUSED = Words("{line}行目: {cause} [{code}]", "Line {line}: {cause} [{code}]")
_EMPTY = Words("記録が1件もありません。", "The file holds no records.")


Player = Callable[[Rules, AnyRecord], tuple[State, Answer]]
"""Plays a well-formed record, or raises `Refusal`."""


def answer_records(
    file: BinaryIO,
    read: Callable[[bytes], AnyRecord],
    play: Player[AnyRecord],
    *,
    as_json: bool,
    language: Language,
) -> None:
    """Answers each record. A bad one does not stop the rest; it, or none at all, exits with 1."""
    refused, number = False, 0
    load = lru_cache(maxsize=64)(_load)
    for number, text in records_in(file):
        try:
            record = read(text)
            rules = load(record.rules) if isinstance(record.rules, str) else record.rules
            check_record(rules, record)
            state, answer = play(rules, record)
        except Refusal as refusal:
            refused = True
            if as_json:
                typer.echo(ErrorAnswer.of(refusal).model_dump_json().encode())
            else:
                cause, code = refusal.numbered, refusal.code
                typer.echo(_REFUSED.say(language, line=number, cause=cause, code=code), err=True)
            continue
        if as_json:
            typer.echo(answer.model_dump_json().encode())
        else:
            _print_sheet(rules, state, language)
    if not number:
        typer.echo(_EMPTY.say(language), err=True)
    if refused or not number:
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
