# Which figures and tables a study has depends on its results. So `figures` and `tables` make them
# all and declare an index of them, while `figure` and `table` make one that is asked for by name.


rule figure:
    """One figure, with the values that it plots."""
    input:
        runs=RESULTS / "{study}/runs.csv",
        provenance=RESULTS / "{study}/provenance.json",
        stamp=JOBS.stamp(PLAN.figure),
    output:
        pdf=update(RESULTS / "{study}/figures/{figure}.pdf"),
        png=update(RESULTS / "{study}/figures/{figure}.png"),
        csv=update(RESULTS / "{study}/figures/{figure}.csv"),
    log:
        CACHE / "logs/figure/{study}/{figure}.log",
    wildcard_constraints:
        study=JOBS.study_names,
        figure="[^/]+",
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs figure --stamp {input.stamp:q}"
        " --runs {input.runs:q} --provenance {input.provenance:q}"
        " --output {output.pdf:q} 2>&1 | tee {log:q}"


rule figures:
    """All of a study's figures."""
    input:
        runs=RESULTS / "{study}/runs.csv",
        provenance=RESULTS / "{study}/provenance.json",
        stamp=JOBS.stamp(PLAN.figures),
    output:
        update(RESULTS / "{study}/figures/index.json"),
    log:
        CACHE / "logs/figures/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs figures --stamp {input.stamp:q}"
        " --runs {input.runs:q} --provenance {input.provenance:q}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule table:
    """One table, as LaTeX, Markdown and CSV."""
    input:
        runs=RESULTS / "{study}/runs.csv",
        provenance=RESULTS / "{study}/provenance.json",
        stamp=JOBS.stamp(PLAN.table),
    output:
        tex=update(RESULTS / "{study}/tables/{table}.tex"),
        md=update(RESULTS / "{study}/tables/{table}.md"),
        csv=update(RESULTS / "{study}/tables/{table}.csv"),
    log:
        CACHE / "logs/table/{study}/{table}.log",
    wildcard_constraints:
        study=JOBS.study_names,
        table="[^/]+",
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs table --stamp {input.stamp:q}"
        " --runs {input.runs:q} --provenance {input.provenance:q}"
        " --output {output.tex:q} 2>&1 | tee {log:q}"


rule tables:
    """All of a study's tables, and its summary."""
    input:
        runs=RESULTS / "{study}/runs.csv",
        provenance=RESULTS / "{study}/provenance.json",
        stamp=JOBS.stamp(PLAN.tables),
    output:
        listed=update(RESULTS / "{study}/tables/index.json"),
        summary=update(report(RESULTS / "{study}/summary.csv", category="{study}")),
    log:
        CACHE / "logs/tables/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs tables --stamp {input.stamp:q}"
        " --runs {input.runs:q} --provenance {input.provenance:q}"
        " --output {output.listed:q} --summary {output.summary:q} 2>&1 | tee {log:q}"


rule report:
    """A study's verdicts, figures and tables on one page."""
    input:
        runs=RESULTS / "{study}/runs.csv",
        provenance=RESULTS / "{study}/provenance.json",
        figures=RESULTS / "{study}/figures/index.json",
        tables=RESULTS / "{study}/tables/index.json",
        stamp=JOBS.stamp(PLAN.report),
    output:
        update(report(RESULTS / "{study}/report.html", category="{study}")),
    log:
        CACHE / "logs/report/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs report --stamp {input.stamp:q}"
        " --runs {input.runs:q} --provenance {input.provenance:q}"
        " --figures {input.figures:q} --tables {input.tables:q}"
        " --output {output:q} 2>&1 | tee {log:q}"


rule index:
    """The verdicts of all shipped studies, with links to their reports."""
    input:
        reports=shipped_reports,
        stamp=JOBS.stamp(PLAN.index),
    output:
        page=update(RESULTS / "all/report.html"),
        claims=update(RESULTS / "all/claims.csv"),
    log:
        CACHE / "logs/index.log",
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs index --stamp {input.stamp:q}"
        " --reports {input.reports:q}"
        " --page {output.page:q} --claims {output.claims:q} 2>&1 | tee {log:q}"
