from django.dispatch import Signal

# Sent inside the transaction that made the change, with `observations`, a query set.
observations_changed = Signal()
