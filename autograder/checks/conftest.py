"""Lets plain `pytest` run these checks on the folder that holds its pytest.ini."""

pytest_plugins = ["autograder.plugin"]
