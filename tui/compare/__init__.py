"""The Compare tab: runs side by side, one run replayed, and three temperatures."""
