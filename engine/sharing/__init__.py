"""A model as one web page, which runs it with no server and no Python."""
