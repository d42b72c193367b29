"""The Inside tab: why a character came, how far back it remembers, and its units and gates."""
