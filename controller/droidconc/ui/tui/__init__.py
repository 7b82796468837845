"""The full-screen view of `droidconc trace`."""
