"""Every corpus that a study of learners can name."""

from typing import Annotated

from pydantic import Field

from shufflelab.studies.corpora.drawn import DrawnCorpus
from shufflelab.studies.corpora.labelled import LabelledCorpus
from shufflelab.studies.corpora.text import BuiltinCorpus, NsfCorpus, TextCorpus

AnyCorpus = Annotated[
    NsfCorpus | BuiltinCorpus | TextCorpus | DrawnCorpus | LabelledCorpus,
    Field(discriminator="kind"),
]
