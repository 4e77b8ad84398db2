"""What an account holds across the apps."""
