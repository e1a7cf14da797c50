"""Internal: the data sets of the workflow. Each source is one function that gives a `Dataset`."""
