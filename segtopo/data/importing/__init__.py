"""Making a dataset from a user's own files."""
