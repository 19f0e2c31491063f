"""Pure functions from results to maps, charts and sentences."""
