"""The places where an app can run."""
