"""Hands committed news to those who follow it, a page at a time."""

import asyncio
from collections.abc import AsyncIterator
from functools import lru_cache

from jantaku.store.rows import NewsRow
from jantaku.store.store import Store

PAGE = 200
# The pause between two wakings, for each follower. It bounds their share of the loop.
REST_S = 0.00035

Page = tuple[NewsRow, ...]


class Followers:
    """Use it from the loop's thread only."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest = store.latest_news()
        self._more = asyncio.Event()
        self._waiting = 0
        self._resting = self._ended = False
        # Followers who keep up all ask for the same page.
        self._page = lru_cache(maxsize=4)(self._read)

    async def follow(self, after: int) -> AsyncIterator[Page]:
        """All that comes after this id, until `end`. A slow reader holds up nobody."""
        while not self._ended:
            if after < self._latest and (page := self._page(after, self._latest)):
                yield page
                if (after := page[-1].id) < self._latest:
                    await asyncio.sleep(0)
            else:
                self._waiting += 1
                await self._more.wait()

    def wake(self) -> None:
        """Call after a commit."""
        if self._resting or (latest := self._store.latest_news()) == self._latest:
            return
        asyncio.get_running_loop().call_later(self._waiting * REST_S, self._rested)
        self._latest, self._waiting, self._resting = latest, 0, True
        self._more.set()
        self._more = asyncio.Event()

    def end(self) -> None:
        """Lets every follower go, for a shutdown."""
        self._ended = True
        self._more.set()

    def _rested(self) -> None:
        self._resting = False
        if not self._ended:
            self.wake()

    def _read(self, after: int, last: int) -> Page:
        return tuple(row for row in self._store.news(after=after, limit=PAGE) if row.id <= last)
