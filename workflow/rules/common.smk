# Input functions. PLAN knows the job behind each rule's wildcards, from the study files.
# A job's stamp holds its settings, and is newer than its outputs when they are out of date.

from shufflelab.workflow.snakefile import Jobs, this_python

JOBS = Jobs(workflow, config)
PLAN, CACHE, RESULTS = JOBS.plan, JOBS.settings.cache, JOBS.settings.output


def chosen_reports(wildcards):
    return [RESULTS / name / "report.html" for name in JOBS.settings.report_names()]


def archive_of_year(wildcards):
    return JOBS.inputs(PLAN.abstracts, wildcards)["archive"]


def abstracts_of_corpus(wildcards):
    return JOBS.inputs(PLAN.corpus, wildcards)["abstracts"]


def files_of_corpus(wildcards):
    return JOBS.inputs(PLAN.corpus, wildcards)["files"]


def corpus_of_strings(wildcards):
    return JOBS.inputs(PLAN.strings, wildcards)["corpora"]


def corpora_of_study(wildcards):
    return JOBS.inputs(PLAN.check, wildcards)["corpora"]


def corpora_of_batch(wildcards):
    return JOBS.inputs(PLAN.runs, wildcards)["corpora"]


def batches_of_study(wildcards):
    return JOBS.inputs(PLAN.collect, wildcards)["batches"]


def shipped_reports(wildcards):
    return JOBS.inputs(PLAN.index, wildcards)["reports"]
