"""What the app can open, and the samples that ship with it."""
