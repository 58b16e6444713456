"""Builds what is handed out: starters, notebooks, the kit and the nbgrader course."""
