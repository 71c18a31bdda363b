"""Untidy players: seeded games as records of acts, each with the game that was really played."""
