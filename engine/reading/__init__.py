"""From files, as people really save them, to the text that they meant. Start with reader.py."""
