"""Reads an APK: its manifest, and its DEX files down to instructions."""
