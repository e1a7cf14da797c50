"""Step 2: named rules find the header, the shape and the role of each column."""
