"""Contest and Classic: exhaustive concolic search over sequences of events."""
