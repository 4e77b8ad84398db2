from importlib import import_module

from django.apps import AppConfig


class ValidationConfig(AppConfig):
    name = "validation"

    def ready(self) -> None:
        # In this order, because a plan must mark a report as guided before it is scored.
        import_module("validation.acting.receivers")
        import_module("validation.receivers")
        import_module("validation.acting.tasks")
