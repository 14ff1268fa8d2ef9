"""The search for a grammar that describes itself and a text briefly. `toric.learner` is its front.

The cost is in nats (bits, but to base e), and has two parts:

- The text. A label whose pieces have the weights w₁, w₂, … and the total W costs
  ln W! − Σ ln (wₖ − 1)!. This is the code of a Dirichlet process, so it pays for the weights too.
- The grammar. The bodies are written in a code that fits their symbols' frequencies, with a mark at
  each end; the order of a label's one-word bodies is free. That length counts 0.85 times, and a
  label costs 1. A `penalty` below 0.5 scales both down. One above 0.5 raises the label's cost, and
  adds (penalty − 0.5) × ln(V + 1) for each symbol, where V is the number of distinct words.

The search starts from the whole sentences, with final punctuation set apart. Its moves are:

- join: two spans of up to `max_span` symbols go in a new class, or one in an existing class,
  everywhere or only where their contexts agree. Pairs of spans are ranked by the whole contexts
  that they share, and by their neighbours alone.
- gather: all that stands in one context becomes a class.
- fold: a slot takes the place of one of its own bodies, again and again, which finds recursion.
- chunk: a frequent span gets a label.
- merge, share: two labels become one, or their common bodies are written once.
- inline, absorb: a label that has one body or one use is dropped, or its bracket is moved.
- reparse: the text is parsed again, so that pieces which others can replace fall away.
- split: a label that is too wide is divided, or spelt out in one place.

When no move gains, it restarts from the best grammar, with some labels undone or one losing move
forced. Its budget is 330,000 steps and 50 for each word of the distinct sentences, a step being
about one piece or span looked at. It stops sooner after 12 restarts in a row without gain, or 24
while half the budget is left. `effort` multiplies these limits.

Last, a piece that is used once and has a slot may take that slot for a spelt-out member of the same
class, at a cost of up to 1.5. Lone slots are written out, as the slides' notation has none.
"""
