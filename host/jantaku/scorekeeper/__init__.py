"""Finds the likeliest history of a game from all that its table has observed. It does no I/O.

`keeper` turns what happens into `observations`. A `hypothesis` is one `history` of legal events,
with its `costs` and its `strays`. `steps` takes an observation into one, `endings` proposes how its
hand may have ended, and `search` keeps the cheapest few. `bookings`, `debts` and `questions` decide
what is shown, booked and asked. Everything is by seat and in game time. docs/sticks.md has the
theory.
"""
