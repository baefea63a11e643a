"""Prints the tables of docs/performance.md. Name some sections to run just those."""
import os
import sys
from importlib import import_module

import django

SECTIONS = ("forum", "sockets", "scale", "markup", "moving", "isolation")

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()
names, sys.argv[1:] = sys.argv[1:] or SECTIONS, []
for name in names:
    print(f"\n## {name}\n", flush=True)
    import_module(f"benchmarks.{name}").main()
