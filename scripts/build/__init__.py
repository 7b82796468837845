"""Builds the agent, the sandbox's host and Android apps, with nothing but Python and the package registries."""
