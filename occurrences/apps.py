from django.apps import AppConfig


class OccurrencesConfig(AppConfig):
    name = "occurrences"

    def ready(self) -> None:
        import occurrences.ranges.receivers
        import occurrences.reviewing.receivers  # noqa: F401
