from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "autocode_site"

    def ready(self) -> None:
        import_module("autocode_site.celery")
