import numpy as np


def execute(settings, corpus):
    is_rash = settings["learner"] == "rash"
    luck = np.random.default_rng([settings["repeat"], settings["arms"], is_rash]).random()
    regret = luck + 5 * is_rash
    return {"regret_score": regret, "avoided_loss": -regret, "wait": 10.0 ** settings["arms"]}
