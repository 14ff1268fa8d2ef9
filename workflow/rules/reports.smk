def study_name(wildcards):
    return PLAN.by_result[wildcards.id].name


rule figures:
    input:
        rules.collect.output,
    output:
        report(
            directory("results/{id}/figures"),
            patterns=["{name}.png"],
            category=study_name,
            labels={"figure": "{name}"},
        ),
        # A folder exists before it is whole; this file does not.
        done=touch("results/{id}/figures.done"),
    log:
        "logs/figures/{id}.log",
    localrule: True
    shell:
        "{JOB} figures results/{wildcards.id} >{log}"


rule tables:
    input:
        rules.collect.output,
    output:
        report(
            directory("results/{id}/tables"),
            patterns=["{name}.csv"],
            category=study_name,
            labels={"table": "{name}"},
        ),
        summary="results/{id}/summary.csv",
    log:
        "logs/tables/{id}.log",
    localrule: True
    shell:
        "{JOB} tables results/{wildcards.id} >{log}"


rule report:
    input:
        rules.figures.output,
        rules.tables.output,
    output:
        "results/{id}/report.html",
    log:
        "logs/report/{id}.log",
    localrule: True
    shell:
        "{JOB} report results/{wildcards.id} >{log}"
