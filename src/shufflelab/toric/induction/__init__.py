"""The search for a grammar that describes a text briefly. `toric.learner` is its front."""
