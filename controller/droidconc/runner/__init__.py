"""Runs events on an app through the agent, and turns its reports into Steps."""
