"""Long work that runs in a worker, shows its progress and can be cancelled."""
