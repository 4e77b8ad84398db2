"""Records fetched from iNaturalist and GBIF for the taxa of an area."""
