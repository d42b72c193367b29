"""The Write tab: writing together, and new things to order."""
