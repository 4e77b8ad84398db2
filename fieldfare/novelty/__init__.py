"""Where a model is least sure: conditions that it never saw, and members that disagree."""
