"""What a table's wear counters say of each lane, and whether one is drifting."""

from statistics import median
from typing import NamedTuple

from jantaku.language import Words, side_name
from jantaku_protocol import codec

# Fewer say nothing about a trend.
FEWEST_BUILDS = 10
SLOWER_BY = 1.25
MORE_JAMS_BY = 2
# In the table's recent figures, one jam in the last build counts 16.
_FEWEST_RECENT_JAMS = 3 * 16

_SLOW = Words(
    "{side}のレーンが遅くなっています（1枚 {now:.2f} 秒、通常 {usual:.2f} 秒）。"
    "ベルトを清掃し、張りを確認してください。",
    "{side}: the lane has slowed to {now:.2f} s a tile, from a usual {usual:.2f}. "
    "Clean its belt, and check the tension.",
)
_JAMMING = Words(
    "{side}のレーンの詰まりが増えています（1,000枚あたり {now:.1f} 回、通常 {usual:.1f} 回）。"
    "ベルトとポケットを清掃してください。",
    "{side}: the lane jams {now:.1f} times in 1,000 tiles, from a usual {usual:.1f}. "
    "Clean its belt and its pocket.",
)


class Rates(NamedTuple):
    tile_s: float
    jams: float
    """In 1,000 tiles."""

    @classmethod
    def of(cls, tiles: int, running_ds: int, jams: int) -> "Rates":
        return cls(running_ds / 10 / tiles, 1000 * jams / tiles)


class Lane(NamedTuple):
    side: int
    tiles: int
    build_s: float
    """Its running time in an average build."""
    ever: Rates
    lately: Rates


def lanes(wear: codec.Wear | codec.Worn) -> list[Lane]:
    """Those that have been in use lately."""
    return [
        Lane(
            side,
            tiles,
            wear.running_ds[side] / 10 / wear.builds,
            Rates.of(tiles, wear.running_ds[side], wear.jams[side]),
            Rates.of(wear.recent_tiles[side], wear.recent_running_ds[side], wear.recent_jams[side]),
        )
        for side, tiles in enumerate(wear.tiles)
        if tiles and wear.builds and wear.recent_tiles[side]
    ]


def warnings(wear: codec.Wear | codec.Worn) -> list[Words]:
    """A lane is held against its own past, and the others too: a slow drift moves its past."""
    found, all_lanes = [], lanes(wear) if wear.builds >= FEWEST_BUILDS else []
    for lane in all_lanes:
        others = [each.lately for each in all_lanes if each is not lane] or [lane.ever]
        usual_s = min(lane.ever.tile_s, median(each.tile_s for each in others))
        usual_jams = min(lane.ever.jams, median(each.jams for each in others))
        side, (tile_s, jams) = lane.side, lane.lately
        if tile_s > SLOWER_BY * usual_s:
            found.append(_SLOW.fill(side=side_name(side), now=tile_s, usual=usual_s))
        if jams > MORE_JAMS_BY * usual_jams and wear.recent_jams[side] >= _FEWEST_RECENT_JAMS:
            found.append(_JAMMING.fill(side=side_name(side), now=jams, usual=usual_jams))
    return found
