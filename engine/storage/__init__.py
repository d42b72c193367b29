"""Files that are kept: where they live, and how they are written safely."""
