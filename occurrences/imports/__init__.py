"""Files of records, brought into the site."""
