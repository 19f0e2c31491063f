"""From a city's units to bars that know where they are."""
