"""One module for each rule. Its `run` takes the rule's inputs and params, and writes `out`."""
