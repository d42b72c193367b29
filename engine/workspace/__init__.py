"""The model that is open in the app, with its corpus and its notes."""
