"""A table's settings under one flat set of names: to read, change, export and compare."""

import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self, TypeVar

from pydantic import Field, StrictBool, ValidationError

from jantaku.language import SIDE_NUMBERS, Words, players_name
from jantaku.rules.model import overlay
from jantaku.rules.toml_file import read_toml
from jantaku.rules.writer import toml_value
from jantaku.store.fittings import Calibration, Tuning
from jantaku.store.rows import Row, Setup
from jantaku.tech import wiring
from jantaku.tech.error import TechError
from jantaku.tech.reach.relayed import RelayedLine

_FOLLOWS_RULES: Final = "rules"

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
    "other_rules は{players}のルールにしてください。",
    "other_rules must be for {players}.",
)

_Value = TypeVar("_Value")
_RulesName = Annotated[str, Field(min_length=1, max_length=100)]


class _Use(Row):
    table: str = ""
    """Whose calibration this is."""
    rules: _RulesName = ""
    other_rules: _RulesName = ""
    deal: Literal[0, 12, 13, "rules"] = 0
    empty_side: Annotated[int, Field(strict=True, ge=1, le=4)] = 1
    four_walls: StrictBool = False
    trays: StrictBool = False
    plain: StrictBool = False


class Settings(Tuning, _Use):
    """Only what is given counts, so the defaults are never used."""

    calibration: Calibration = Calibration()

    def given(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)

    def but(self, other: Self) -> Self:
        return self.model_validate(overlay(self.given(), other.given()))

    def setup(self) -> Setup:
        deal = None if self.deal == _FOLLOWS_RULES else self.deal
        own = {"deal": deal, "empty_side": SIDE_NUMBERS.index(self.empty_side)}
        return Setup(**dict(self) | own)

    def tuning(self) -> Tuning:
        return Tuning(**self.model_dump(include=set(Tuning.model_fields)))


def read(line: RelayedLine) -> Settings:
    table, fittings = line.table(), line.fittings()
    deal = _FOLLOWS_RULES if table.setup.deal is None else table.setup.deal
    return Settings(
        table=table.name,
        rules=table.rules,
        other_rules=fittings.other_rules,
        **dict(table.setup) | {"deal": deal, "empty_side": SIDE_NUMBERS[table.setup.empty_side]},
        **dict(fittings.tuning),
        calibration=fittings.calibration,
    )


def write(line: RelayedLine, present: Settings, wanted: Settings) -> None:
    """Another table's calibration is left out. What is as wanted already is not sent."""
    new = present.but(wanted)
    rules = _changed(present.rules, new.rules)
    other_rules = wanted.other_rules if rules else _changed(present.other_rules, new.other_rules)
    if other_rules:
        # Beforehand, since they go in the second of two requests.
        players = line.players_under(rules) if rules else len(line.table().sides)
        if line.players_under(other_rules) == players:
            raise TechError(_SAME_PLAYERS, players=players_name(7 - players))
    if rules or new.setup() != present.setup():
        line.configure(rules, new.setup())
    tuning = _changed(present.tuning(), new.tuning())
    own = new.table == present.table
    calibration = _changed(present.calibration, new.calibration) if own else None
    if other_rules or tuning or calibration:
        line.refit(other_rules=other_rules or None, tuning=tuning, calibration=calibration)


def _changed(old: _Value, new: _Value) -> _Value | None:
    return None if new == old else new


def from_words(words: Iterable[str]) -> Settings:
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


def from_file(path: Path) -> Settings:
    """Raises `RulesError` for a file that is not TOML."""
    values = read_toml(path, keywords=False)
    if str(values.get("deal")).lower() == _FOLLOWS_RULES:
        values["deal"] = _FOLLOWS_RULES
    return _checked(values)


def as_toml(settings: Settings) -> str:
    values = settings.given()
    calibration = values.pop("calibration")
    top, under = (
        "".join(f"{name} = {toml_value(value)}\n" for name, value in each.items())
        for each in (values, calibration)
    )
    return f"{top}\n[calibration]\n{under}"


def differences(first: Settings, second: Settings, between: str) -> list[str]:
    """Of the settings that both give."""
    one, other = _flat(first), _flat(second)
    return [
        f"{name}: {toml_value(value)} {between} {toml_value(other[name])}"
        for name, value in one.items()
        if name != "table" and other.get(name, value) != value
    ]


def _flat(settings: Settings) -> dict[str, object]:
    values = settings.given()
    for kind, figures in values.pop("calibration", {}).items():
        for at, wire in wiring.TRAYS.items():
            values[f"calibration.{kind} of {wiring.pin(wire)}"] = figures[at]
    return values


def _allowed(name: str) -> Words:
    schema = Settings.model_json_schema()["properties"].get(name, {})
    if "minimum" in schema:
        return _RANGE.fill(**schema)
    return _DEALS if name == "deal" else _KINDS.get(schema.get("type"), _AS_EXPORTED)


def _checked(values: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise TechError(_UNKNOWN, name=name, names=", ".join(Settings.model_fields)) from None
        if isinstance(first["input"], str) and first["input"].isdigit():
            raise TechError(_QUOTED, name=name) from None
        raise TechError(_BAD_VALUE, name=name, allowed=_allowed(name)) from None
