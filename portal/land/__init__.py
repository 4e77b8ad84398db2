"""What a region or a property holds, for whoever looks after it."""
