"""Each taxon's range and criterion B category, kept true to its verified reports."""
