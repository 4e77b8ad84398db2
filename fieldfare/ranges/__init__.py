"""Range measures for criterion B of the IUCN Red List, from points."""
