"""What a manager asks of maps: the target, alpha, minimum count and GPS limit."""
