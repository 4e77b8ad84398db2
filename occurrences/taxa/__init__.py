"""The site's taxa and their names. docs/taxa.md has the rules."""

from occurrences.taxa.naming import taxa_ensure, taxon_named
from occurrences.taxa.search import taxa_matching

__all__ = ["taxa_ensure", "taxa_matching", "taxon_named"]
