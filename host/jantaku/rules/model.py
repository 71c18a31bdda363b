"""A whole rule set. Its JSON is the resolved rules that records and the database store."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from jantaku.rules.amounts import (
    Chips,
    Draws,
    Honba,
    LiabilityRules,
    Payments,
    RiichiRules,
    Scoring,
)
from jantaku.rules.colours import Bonuses, Colours
from jantaku.rules.contradictions import contradictions
from jantaku.rules.equipment import Stick, Sticks, Tiles, Wall
from jantaku.rules.flow import Aborts, Clock, Dealer, Extension, Game, LastDealer
from jantaku.rules.penalties import ChomboRules, Fouls
from jantaku.rules.problems import Contradictory
from jantaku.rules.results import Results
from jantaku.rules.section import Line, Section, Text
from jantaku.rules.sticks import usual_set
from jantaku.rules.yaku import YakuRules
from jantaku.tiles import COPIES, FLOWER, KINDS, MAN

THREE_PLAYER_DEFAULTS = {
    "game": {"starting_score": 35_000},
    "wall": {"replacements": 8},
    "honba": {"value": 1000, "on_tsumo": "each"},
    "draws": {"noten_pot": 2000},
    "results": {"return_score": 40_000},
}


class Rules(Section):
    """A jantaku rule set. Every default is common practice."""

    # A slot, which `model_copy` leaves behind.
    __slots__ = ("_json",)

    name: Annotated[Line, Field(max_length=100)]
    """The rule set's name in records and on the floor. A file's own name, unless given."""
    title: Text | None = None
    """The heading of the rule card."""
    players: Literal[3, 4] = 4
    """The number of players."""
    assumed: Annotated[tuple[Line, ...], Field(max_length=500)] = ()
    """The settings, or whole sections, that are assumed rather than stated on the parlor's sheet.
    The list is inherited, less whatever the extending file sets."""
    notes: Annotated[tuple[Text, ...], Field(max_length=50)] = ()
    """Rules that only people can judge, printed on the rule card."""

    game: Game = Game()
    extension: Extension = Extension()
    clock: Clock = Clock()
    dealer: Dealer = Dealer()
    last_dealer: LastDealer = LastDealer()
    tiles: Tiles = Tiles()
    wall: Wall = Wall()
    scoring: Scoring = Scoring()
    yaku: YakuRules = YakuRules()
    colours: Colours = Colours()
    bonuses: Bonuses = Bonuses()
    payments: Payments = Payments()
    honba: Honba = Honba()
    riichi: RiichiRules = RiichiRules()
    draws: Draws = Draws()
    aborts: Aborts = Aborts()
    liability: LiabilityRules = LiabilityRules()
    chips: Chips = Chips()
    results: Results = Results()
    chombo: ChomboRules = ChomboRules()
    fouls: Fouls = Fouls()
    sticks: Sticks = Sticks()

    @model_validator(mode="before")
    @classmethod
    def _defaults_for_three(cls, settings: object) -> object:
        if isinstance(settings, dict) and settings.get("players") == 3:
            return overlay(THREE_PLAYER_DEFAULTS, settings)
        return settings

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if problems := tuple(contradictions(self)):
            raise Contradictory(problems)
        return self

    def __hash__(self) -> int:
        return hash(self._whole())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self._whole() == other._whole()

    def _whole(self) -> str:
        """Rules are the key of many caches, and comparing them setting by setting is slow."""
        if (text := getattr(self, "_json", None)) is None:
            object.__setattr__(self, "_json", text := self.model_dump_json())
        return text

    def copies(self, kind: int) -> int:
        """How many tiles of this kind the set has."""
        if kind == FLOWER:
            return self.tiles.flowers
        return 0 if self.players == 3 and MAN < kind < MAN + 8 else COPIES

    @property
    def tile_count(self) -> int:
        return sum(map(self.copies, range(KINDS)))

    @property
    def has_chips(self) -> bool:
        chips = self.chips
        counts = chips.ippatsu, chips.ura, chips.yakuman_tsumo, chips.yakuman_ron, chips.bust_prize
        return any(counts) or any(colour.chips for _, colour in self.colours.in_set())

    @property
    def even_score(self) -> int:
        """The score whose result is 0 before uma."""
        return _first(self.results.return_score, self.game.starting_score)

    @property
    def extension_target(self) -> int:
        return _first(self.extension.target, self.even_score)

    @property
    def results_line(self) -> int:
        return _first(self.results.line, self.even_score)

    @property
    def open_riichi_cost(self) -> int:
        return _first(self.riichi.open_cost, self.riichi.cost)

    @property
    def starting_sticks(self) -> tuple[Stick, ...]:
        """One tray, largest value first, a compartment each. Empty in a game without sticks."""
        if self.sticks.starting_set is None:
            return usual_set(self)
        return tuple(sorted(self.sticks.starting_set, key=lambda stick: -stick.value))

    def settings(self) -> dict[str, Any]:
        """What decides play, by dotted name, as plain data."""
        return dict(dotted(self.model_dump(mode="json", include={"players", *sections()})))


def _first(setting: int | None, otherwise: int) -> int:
    return otherwise if setting is None else setting


def sections() -> dict[str, type[Section]]:
    return {
        name: type(field.default)
        for name, field in Rules.model_fields.items()
        if isinstance(field.default, Section)
    }


def dotted(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from dotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def overlay(under: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key. Anything else, a list too, is replaced."""
    merged = dict(under)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = overlay(under[key], value) if both_tables else value
    return merged
