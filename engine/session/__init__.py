"""The app's logic, which runs on the worker thread and knows nothing of the screen."""
