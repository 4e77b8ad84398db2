from django.dispatch import Signal

# Sent inside the transaction that changes a version's figures, with `version`, `before` and
# `after`. `before` is None if none were stored: the version is new, or was retired.
accuracy_changed = Signal()
