"""How far the paper's comparison depends on the details that we had to reconstruct."""
