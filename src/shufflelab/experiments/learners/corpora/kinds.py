"""Every corpus that a study of learners can name."""

from typing import Annotated

from pydantic import Field

from shufflelab.experiments.learners.corpora.automaton import AutomatonCorpus
from shufflelab.experiments.learners.corpora.drawn import DrawnCorpus
from shufflelab.experiments.learners.corpora.labelled import LabelledCorpus
from shufflelab.experiments.learners.corpora.text import BuiltinCorpus, NsfCorpus, TextCorpus

AnyCorpus = Annotated[
    NsfCorpus | BuiltinCorpus | TextCorpus | DrawnCorpus | AutomatonCorpus | LabelledCorpus,
    Field(discriminator="kind"),
]
