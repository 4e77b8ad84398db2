"""The embedded PostgreSQL server with PostGIS."""
