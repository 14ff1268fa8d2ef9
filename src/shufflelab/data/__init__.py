"""The NSF archive, the built-in corpus and users' files."""
