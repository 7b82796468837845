"""A simulated rooted phone. docs/devices.md says which of its parts are real."""
