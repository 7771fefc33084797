import os

import pytest

os.environ["NOISEBENCH_CONFIG"] = os.devnull  # the schemes that a developer has registered are no part of the tests


def pytest_addoption(parser):
    parser.addoption("--exhaustive", action="store_true", help="also run the tests that do not fit into 20 minutes")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("exhaustive") and not config.getoption("--exhaustive"):
            item.add_marker(pytest.mark.skip(reason="runs with ./run-tests --exhaustive"))
