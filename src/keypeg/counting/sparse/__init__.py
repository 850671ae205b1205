"""A board as constraints on true-or-false variables, and exact counting where those constraints are short."""
