"""Plumbing that knows nothing of cities."""
