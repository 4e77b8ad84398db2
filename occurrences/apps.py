from django.apps import AppConfig


class OccurrencesConfig(AppConfig):
    name = "occurrences"

    def ready(self) -> None:
        from occurrences.reviewing import receivers  # noqa: F401
