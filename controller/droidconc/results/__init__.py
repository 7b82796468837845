"""What a run leaves behind: its folder, and the traces in it. docs/formats.md describes both."""
