from django.dispatch import Signal

# Sent inside the transaction, with `user`, whose name and address are gone.
user_deleted = Signal()
