"""Learning: plan a run, take its steps, and keep it saved."""
