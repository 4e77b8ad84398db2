"""What stored models tell beyond their own maps. docs/derived-maps.md has the methods."""
