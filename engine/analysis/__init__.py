"""Questions about a trained model, and the files that answer them."""
