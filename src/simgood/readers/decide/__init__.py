"""Step 2: named rules find the header, the shape, each column's role, and how files match."""
