"""The tabs of the Measures page, a module each."""
