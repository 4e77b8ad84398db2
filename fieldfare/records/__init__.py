"""Read species records from the files that people and services make."""
