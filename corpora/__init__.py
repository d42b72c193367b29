"""Texts to train on that need no file of the user's: built-in ones and downloads."""
