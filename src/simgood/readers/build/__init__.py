"""Step 3: the values that a layout describes, with their labels."""
