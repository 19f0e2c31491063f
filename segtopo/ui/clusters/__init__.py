"""The parts of the Clusters page, a module each."""
