"""Step 1: from a file or a Python object to its contents, with no guess at their meaning."""
