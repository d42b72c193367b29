"""Things that draw. They hold no facts of their own."""
