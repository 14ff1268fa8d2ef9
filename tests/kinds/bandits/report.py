from shufflelab.entries.tables import TableOptions
from shufflelab.reporting.contents import Introduction
from shufflelab.reporting.figures.presets import preset_plot
from shufflelab.reporting.tables.comparisons import learner_table


def introduction(results):
    return Introduction("Two ways to pull arms.", {})


def summary(results):
    return results.runs


def tables(results):
    for metric in "regret_score", "avoided_loss":
        yield learner_table(metric, results, ["arms"], TableOptions(metric=metric))


def figures(results, options):
    shown = {"x": "arms", "y": ["regret_score", "wait"]}
    yield preset_plot(results, results.runs, options, "main", "Regret", "pulls", **shown)
