import re

import pytest

from shufflelab.language.motif import Motif


# With backtracking, none of these searches would ever end.
@pytest.mark.parametrize("separator", [None, " "])
@pytest.mark.parametrize(
    "pattern", ["abcabcabcd", "abcabcabcd (ignoring x)", "(start):a bcabcabc d:(end)"]
)
def test_a_long_string_without_a_match_is_passed_over_once(pattern, separator):
    regex = re.compile(Motif.parse(pattern).to_regex(separator))
    text = "abc" * 30_000
    assert not regex.search((separator or "").join(text))
    assert regex.search((separator or "").join(f"{text}d"))
