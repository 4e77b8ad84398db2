"""The site's reports, flagged by `fieldfare.cleaning`."""
