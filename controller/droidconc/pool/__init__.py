"""Many copies of one app, in sandboxes or on devices, on this host or on a Ray cluster."""
