"""The Watch tab: the stream, and the corpus, training and odds behind it."""
