"""The whole loop on a simulated landscape, in a site of its own."""
