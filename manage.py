#!/usr/bin/env python
import sys
from importlib import import_module

from django.core.management import execute_from_command_line

from qrelay_site.operations.startup import load_site

if __name__ == "__main__":
    load_site()
    if sys.argv[1:2] == ["migrate"]:
        import_module("qrelay_site.operations.backup.upgrading").prepare_upgrade()
    execute_from_command_line()
