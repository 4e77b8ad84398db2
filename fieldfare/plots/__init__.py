"""Charts in the look of the site, as SVG or PNG bytes."""
