# From the published data to corpora. These rules stay on the machine that starts the workflow,
# because compute nodes often have no network. A stamp tells a job what to do; see docs/workflow.md.


rule download:
    """A part of the NSF archive, from the setting nsf_source."""
    input:
        stamp=JOBS.stamp("download"),
    output:
        CACHE / "nsf/{part}.zip",
    log:
        CACHE / "logs/download/{part}.log",
    wildcard_constraints:
        part="Part[123]",
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} download {input.stamp:q} 2>&1 | tee {log:q}"


rule download_data:
    """A data file that a study names by its URL and SHA-256."""
    input:
        stamp=JOBS.stamp("download_data"),
    output:
        CACHE / "data/{file}",
    log:
        CACHE / "logs/download/{file}.log",
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} download {input.stamp:q} 2>&1 | tee {log:q}"


rule abstracts:
    """The usable abstracts of one year."""
    input:
        archive=JOBS.inputs("abstracts"),
        stamp=JOBS.stamp("abstracts"),
    output:
        CACHE / "nsf/{year}.json",
    log:
        CACHE / "logs/abstracts/{year}.log",
    wildcard_constraints:
        year=r"199\d|200[0-3]",
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} abstracts {input.stamp:q} 2>&1 | tee {log:q}"


rule corpus:
    """The text or the labelled strings that runs draw from."""
    input:
        sources=JOBS.inputs("corpus"),
        stamp=JOBS.stamp("corpus"),
    output:
        content=CACHE / "corpora/{corpus}/content.json",
        about=CACHE / "corpora/{corpus}/about.json",
    log:
        CACHE / "logs/corpus/{corpus}.log",
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} corpus {input.stamp:q} 2>&1 | tee {log:q}"
