"""From a user's files to numbered characters, and from those to batches."""
