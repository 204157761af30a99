"""The package under test, from the build folder that `make test` puts in PYTHONPATH."""

import importlib

import pytest
from program import SANITIZED

if SANITIZED:
    pytest.skip("Python cannot load a sanitized library", allow_module_level=True)

topocert = importlib.import_module("topocert")
