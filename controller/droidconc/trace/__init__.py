"""Follows an app event by event while a person uses it."""
