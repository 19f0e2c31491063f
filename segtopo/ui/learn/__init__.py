"""The steps of the Learn page, a module each."""
