"""What the user's configuration makes a run do, and keeps it from doing. docs/configuration.md describes it."""
