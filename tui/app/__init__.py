"""The app that joins the screens to the worker, and its start and end in a terminal."""
