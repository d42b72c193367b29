"""What this machine can do: its devices, cores and memory."""
