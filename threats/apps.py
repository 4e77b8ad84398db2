from importlib import import_module

from django.apps import AppConfig


class ThreatsConfig(AppConfig):
    name = "threats"

    def ready(self) -> None:
        import_module("threats.receivers")
