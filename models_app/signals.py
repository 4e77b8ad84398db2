from django.dispatch import Signal

# Sent inside the transaction that stores a version or brings a retired one back, with `version`.
version_went_live = Signal()
