"""The tabs of the Data page, a module each."""
