"""The tabs of the Compare page, a module each."""
