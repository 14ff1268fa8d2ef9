"""How often each statistical test errs, on simulated data whose truth is known."""
