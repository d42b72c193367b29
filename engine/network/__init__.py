"""The network, and what it does once trained: predict, write and score. Start with model.py."""
