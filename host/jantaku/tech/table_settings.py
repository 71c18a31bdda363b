"""A table's settings under one flat set of names: to read, change, export and compare."""

import json
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import Field, StrictBool, ValidationError

from jantaku.language import SIDE_NUMBERS, Words
from jantaku.rules.toml_file import read_toml
from jantaku.store.fittings import Calibration, Tuning
from jantaku.tech import wiring
from jantaku.tech.error import TechError
from jantaku.tech.reach.relayed import RelayedLine

FOLLOWS_RULES = "rules"
_SETUP = ("deal", "empty_side", "four_walls", "trays", "plain")

_NOT_A_SETTING = Words(
    "「{typed}」は 名前=値 の形ではありません。", "Write a setting as NAME=VALUE, not {typed}."
)
_UNKNOWN = Words(
    "{name} という設定はありません。設定: {names}", "There is no setting {name}. Settings: {names}"
)
_BAD_VALUE = Words(
    "{name} には{allowed}を指定してください。何も変更していません。",
    "{name} must be {allowed}. Nothing was changed.",
)
_QUOTED = Words(
    "{name} の数値は、引用符や先頭の 0 を付けずに書いてください。何も変更していません。",
    "Write the number for {name} with no quotes or leading zero. Nothing was changed.",
)
_RANGE = Words(" {minimum}〜{maximum} の整数", "a whole number from {minimum} to {maximum}")
_KINDS = {
    "boolean": Words(" true か false ", "true or false"),
    "string": Words("名前", "a name"),
}
_DEALS = Words(" 0、12、13、rules のどれか", "0, 12, 13 or rules")
_AS_EXPORTED = Words("書き出したままの24個の整数", "24 whole numbers each, as they were exported")

_SAME_PLAYERS = Words(
    "other_rules は{players}人打ちのルールにしてください。",
    "other_rules must be for {players} players.",
)

Values = dict[str, Any]
_RulesName = Annotated[str, Field(min_length=1, max_length=100)]


class _Settings(Tuning):
    """Only what is given counts, so the defaults here are never used."""

    table: str = ""
    """Whose calibration this is."""
    rules: _RulesName = ""
    other_rules: _RulesName = ""
    deal: Literal[0, 12, 13, "rules"] = 0
    empty_side: Annotated[int, Field(strict=True, ge=1, le=4)] = 1
    four_walls: StrictBool = False
    trays: StrictBool = False
    plain: StrictBool = False
    calibration: Calibration = Calibration()


def read(line: RelayedLine) -> Values:
    table, fittings = line.call("GET"), line.call("GET", "/fittings")
    setup = {name: table["setup"][name] for name in _SETUP}
    setup["empty_side"] = SIDE_NUMBERS[setup["empty_side"]]
    if setup["deal"] is None:
        setup["deal"] = FOLLOWS_RULES
    return {
        "table": table["name"],
        "rules": table["rules"],
        "other_rules": fittings["other_rules"],
        **setup,
        **fittings["tuning"],
        "calibration": fittings["calibration"],
    }


def write(line: RelayedLine, wanted: Values) -> None:
    """Another table's calibration is left out. What is as wanted already is not sent."""
    present = read(line)
    if wanted.get("table", present["table"]) != present["table"]:
        wanted = {name: value for name, value in wanted.items() if name != "calibration"}
    new = {name: value for name, value in wanted.items() if value != present[name]}
    setup = {name: new[name] for name in _SETUP if name in new}
    if "empty_side" in setup:
        setup["empty_side"] = SIDE_NUMBERS.index(setup["empty_side"])
    if setup.get("deal") == FOLLOWS_RULES:
        setup["deal"] = None
    if "other_rules" in wanted and "rules" in new:
        new["other_rules"] = wanted["other_rules"]
    if "other_rules" in new:
        _check_other_rules(line, new.get("rules"), new["other_rules"])
    if setup or "rules" in new:
        line.call("PATCH", "", {"rules": new.get("rules"), "setup": setup})
    fittings: Values = {name: new[name] for name in new.keys() & {"other_rules", "calibration"}}
    if new.keys() & Tuning.model_fields:
        fittings["tuning"] = {name: (present | new)[name] for name in Tuning.model_fields}
    if fittings:
        line.call("PATCH", "/fittings", fittings)


def _check_other_rules(line: RelayedLine, rules: str | None, other: str) -> None:
    """Beforehand, since they go in the second of two requests."""

    def players(name: str) -> int:
        return int(line.client.call("GET", f"/rules/{quote(name, safe='')}")["players"])

    if players(other) == (count := players(rules) if rules else len(line.call("GET")["sides"])):
        raise TechError(_SAME_PLAYERS, players=7 - count)


def from_words(words: Iterable[str]) -> Values:
    values = {}
    for typed in words:
        name, equals, text = unicodedata.normalize("NFKC", typed).partition("=")
        if not equals:
            raise TechError(_NOT_A_SETTING, typed=typed)
        name, text = name.strip().lower().replace("-", "_"), text.strip()
        try:
            value = text if name.endswith("rules") else tomllib.loads(f"v={text.lower()}")["v"]
        except (tomllib.TOMLDecodeError, RecursionError):
            value = text.lower()
        values[name] = value
    return _checked(values)


def from_file(path: Path) -> Values:
    """Raises `RulesError` for a file that is not TOML."""
    values = read_toml(path, keywords=False)
    if str(values.get("deal")).lower() == FOLLOWS_RULES:
        values["deal"] = FOLLOWS_RULES
    return _checked(values)


def as_toml(values: Values) -> str:
    def lines(table: Values) -> list[str]:
        plain = ((name, value) for name, value in table.items() if name != "calibration")
        return [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in plain]

    return "\n".join([*lines(values), "", "[calibration]", *lines(values["calibration"]), ""])


def differences(first: Values, second: Values, between: str) -> list[str]:
    """Of the settings that both give."""
    found = []
    for name in (name for name in first if name in second and name != "table"):
        if name == "calibration":
            found += [
                f"calibration.{kind} of {wiring.pin(wiring.TRAYS[at])}: {one} {between} {other}"
                for kind in first[name]
                for at, (one, other) in enumerate(
                    zip(first[name][kind], second[name][kind], strict=True)
                )
                if one != other
            ]
        elif first[name] != second[name]:
            one, other = (json.dumps(each[name], ensure_ascii=False) for each in (first, second))
            found.append(f"{name}: {one} {between} {other}")
    return found


def _allowed(name: str) -> Words:
    schema = _Settings.model_json_schema()["properties"].get(name, {})
    if "minimum" in schema:
        return _RANGE.fill(**schema)
    return _DEALS if name == "deal" else _KINDS.get(schema.get("type"), _AS_EXPORTED)


def _checked(values: Values) -> Values:
    try:
        settings = _Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise TechError(_UNKNOWN, name=name, names=", ".join(_Settings.model_fields)) from None
        if isinstance(first["input"], str) and first["input"].isdigit():
            raise TechError(_QUOTED, name=name) from None
        raise TechError(_BAD_VALUE, name=name, allowed=_allowed(name)) from None
    return {
        name: value for name, value in settings.model_dump(mode="json").items() if name in values
    }
