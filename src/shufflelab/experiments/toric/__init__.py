"""Studies of toric grammars."""
