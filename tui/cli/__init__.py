"""The commands. They parse flags, call the Python API and print."""
