"""The view in Jupyter. Notebooks reach it through autograder.lesson."""
