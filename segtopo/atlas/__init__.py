"""City-level results of many cities: the model, its file, and building one."""
