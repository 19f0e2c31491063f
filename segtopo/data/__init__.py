"""Cities and datasets, and making them from the Bureau's files or a user's."""
