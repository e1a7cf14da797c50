"""One folder for each experiment. `simgood.study.experiment` says what a folder holds."""
