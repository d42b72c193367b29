"""The settings, records and results that packages hand to each other. They hold no tensors."""
