"""Android's framework on a confined JVM."""
