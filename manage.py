#!/usr/bin/env python3
"""Django's commands, for work in a checkout. An installed copy has `autocode manage`."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "autocode_site.settings")
    execute_from_command_line(sys.argv)
