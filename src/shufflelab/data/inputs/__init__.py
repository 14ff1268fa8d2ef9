"""The steps between a user's file and labelled strings that all formats share."""
