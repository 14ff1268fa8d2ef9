# From the published data to corpora. These rules stay on the machine that starts the workflow,
# because compute nodes often have no network. With `check` they have priority, or a study with long
# batches could be the last to start, and leave cores idle.


rule download:
    """A part of the NSF archive, from the setting nsf_source."""
    input:
        stamp=JOBS.stamp(PLAN.download),
    output:
        CACHE / "nsf/{part}.zip",
    log:
        CACHE / "logs/download/{part}.log",
    wildcard_constraints:
        part="Part[123]",
    priority: 1
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs download --stamp {input.stamp:q}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule download_data:
    """A data file that a study names by its URL and SHA-256."""
    input:
        stamp=JOBS.stamp(PLAN.download_data),
    output:
        CACHE / "data/{file}",
    log:
        CACHE / "logs/download/{file}.log",
    priority: 1
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs download --stamp {input.stamp:q}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule abstracts:
    """The usable abstracts of one year."""
    input:
        archive=archive_of_year,
        stamp=JOBS.stamp(PLAN.abstracts),
    output:
        CACHE / "nsf/{year}.json",
    log:
        CACHE / "logs/abstracts/{year}.log",
    wildcard_constraints:
        year=r"199\d|200[0-3]",
    priority: 1
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs abstracts --stamp {input.stamp:q}"
        " --archive {input.archive:q} --year {wildcards.year}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule corpus:
    """The text or the labelled strings that runs draw from."""
    input:
        abstracts=abstracts_of_corpus,
        files=files_of_corpus,
        stamp=JOBS.stamp(PLAN.corpus),
    output:
        content=CACHE / "corpora/{corpus}/content.json",
        about=CACHE / "corpora/{corpus}/about.json",
    log:
        CACHE / "logs/corpus/{corpus}.log",
    priority: 1
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs corpus --stamp {input.stamp:q}"
        " --abstracts {input.abstracts:q} --files {input.files:q}"
        " --content {output.content:q} --about {output.about:q} 2>&1 | tee {log:q}"


rule strings:
    """A study's strings of length n, one a line, for other tools. It runs only on request."""
    input:
        corpora=corpus_of_strings,
        stamp=JOBS.stamp(PLAN.strings),
    output:
        train=update(RESULTS / "{study}/{folder}/train-{n}.txt"),
        test=update(RESULTS / "{study}/{folder}/test-{n}.txt"),
    log:
        CACHE / "logs/strings/{study}/{folder}/{n}.log",
    wildcard_constraints:
        study=JOBS.study_names,
        folder="strings(/[^/]+)?",
        n=r"\d+",
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs strings --stamp {input.stamp:q}"
        " --corpora {input.corpora:q}"
        " --train {output.train:q} --test {output.test:q} 2>&1 | tee {log:q}"
