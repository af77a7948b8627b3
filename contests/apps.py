from importlib import import_module

from django.apps import AppConfig


class ContestsConfig(AppConfig):
    name = "contests"

    def ready(self) -> None:
        import_module("contests.tasks")  # registers the kinds of job
