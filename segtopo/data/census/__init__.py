"""Fetching exact counts and outlines from the Census Bureau."""
