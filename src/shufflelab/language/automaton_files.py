"""Reading a deterministic automaton from AT&T text or Graphviz DOT."""

import re

from shufflelab.language.readers.att import read_att
from shufflelab.language.readers.builder import Builder
from shufflelab.language.readers.dot import read_dot
from shufflelab.language.readers.dot_syntax import is_dot

MAX_FILE_STATES = 10_000
MAX_MOVES = 1_000_000


def parse_automaton(text: str, name: str) -> tuple[list[dict[str, int]], set[int]]:
    """Each state's moves, and the accepting states. State 0 starts."""
    builder, text = Builder(name, MAX_FILE_STATES, MAX_MOVES), re.sub(r"\r\n?", "\n", text)
    read = read_dot if is_dot(text) else read_att
    read(text, builder)
    return builder.moves, builder.accepting
