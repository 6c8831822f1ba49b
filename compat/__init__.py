"""Keeps the Python names of earlier releases working. Importing any app turns it on."""

import sys

from compat.importer import MovedPathFinder

sys.meta_path.insert(0, MovedPathFinder())
