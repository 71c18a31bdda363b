"""Keeps a game's score from what happens at its table: sticks, walls and presses.

`evidence` is what has been seen, `reading` says what it means, `watcher` decides when a
reading is booked, and `keeper` adds what people enter. All is by seat and in game time.
docs/sticks.md tells it as players meet it.
"""
