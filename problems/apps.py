from importlib import import_module

from django.apps import AppConfig


class ProblemsConfig(AppConfig):
    name = "problems"

    def ready(self) -> None:
        import_module("problems.tasks")  # registers the kinds of job
