"""Cities, datasets and the data that ships with segtopo."""
