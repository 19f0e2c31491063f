"""Classical segregation indices."""
