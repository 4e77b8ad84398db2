"""The model card: one content for a version's page, its download and `map_habitat`."""
