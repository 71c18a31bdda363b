"""Finds the likeliest history of a game from all that its table has observed. It does no I/O.

`observations` are what goes in. A `hypothesis` is one `history` of legal events, with what it
costs to explain the observations so far; `strays` prices the sticks that it leaves out of place,
and `endings` proposes how a hand may have ended. `search` keeps the cheapest few, and `keeper`
decides what is shown, booked and asked. Everything is by seat and in game time.
docs/sticks.md has the theory.
"""
