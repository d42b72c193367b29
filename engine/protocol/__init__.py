"""All that crosses between the screen's thread and the worker's: commands in, events out."""
