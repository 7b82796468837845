"""Finds inputs that satisfy path conditions."""
