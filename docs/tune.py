"""Tunes one parameter of the bundled annealer with Optuna. Run it in a workspace with the examples."""

import json
import subprocess

import optuna


def total_length(trial: optuna.Trial) -> float:
    heat = trial.suggest_float("HEAT", 10, 5000, log=True)
    command = ["judge", "run", "tour", "-s", "annealing", "--env", f"HEAT={heat}", "--format", "jsonl"]
    total = 0.0
    with subprocess.Popen([*command, "--no-history"], stdout=subprocess.PIPE) as judge:
        tests = (event for event in map(json.loads, judge.stdout or []) if event["event"] == "test")
        for step, test in enumerate(tests):
            total += test.get("value", float("inf"))
            trial.report(total, step)
            if trial.should_prune():
                judge.terminate()
                raise optuna.TrialPruned
    return total if judge.returncode == 0 else float("inf")


study = optuna.create_study(direction="minimize", pruner=optuna.pruners.MedianPruner(n_warmup_steps=8))
study.optimize(total_length, n_trials=30)
print(study.best_params)
