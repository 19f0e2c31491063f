"""The parts of the City page, a module each."""
