"""The values that every layer shares: expressions, events, screens, steps and traces."""
