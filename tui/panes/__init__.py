"""The main screen. Each pane has the actions that belong to it."""
