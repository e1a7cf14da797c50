"""Users' files and arrays, read in three steps that go one way. `sample.py` takes them in turn.

1. `parse` turns a file into rows of text, a typed frame, or arrays.
2. `decide` finds the table in those, and its layout. Each rule gives its reason.
3. `build` makes the values from the layout, and joins the labels to them.

Each step returns its notes with its result. A refusal names the file, the cause and the remedy.
"""
