"""The Python API, which the commands also use. docs/python.md is its manual."""
