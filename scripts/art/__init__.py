"""A real Android runtime (ART 10) for the host, on which the tests run the agent as a phone would."""
