"""Small helpers that every other package may use. It imports none of them."""
