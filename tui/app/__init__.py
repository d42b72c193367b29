"""The app that joins the tabs to the worker, and its start and end in a terminal."""
