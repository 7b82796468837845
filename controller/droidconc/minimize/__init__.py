"""Shortens a trace while it still reaches its goal: the paper's ND3MIN, and a default that needs fewer runs."""
