"""Boxes that ask the user one thing."""
