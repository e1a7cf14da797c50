"""Step 3: the values and the rosters that a layout describes, with no guess."""
