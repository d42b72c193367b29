"""Writing to order: a list's items, whole records, and lines to choose from."""
