"""Collider: event sequences that reach a given place, built backward from it. docs/reach.md describes it."""
