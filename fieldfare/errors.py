"""The errors that Fieldfare raises on purpose. Each message is fit to show to a user."""


class FieldfareError(Exception):
    """The root of all the others."""


class InputError(FieldfareError):
    """A file, name or option cannot be used. The message names it and the cause."""


class CannotModelError(FieldfareError):
    """A taxon's records cannot support a model. The message is the reason."""


class CancelledError(FieldfareError):
    """A progress callback asked the work to stop."""
