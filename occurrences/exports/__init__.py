"""Reports, written out as files."""
