"""The commands. No other layer prints or exits."""
