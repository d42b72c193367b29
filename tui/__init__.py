"""The Textual app and the command line. Nothing here imports PyTorch."""
