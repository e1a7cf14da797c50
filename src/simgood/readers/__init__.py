"""Users' files and arrays, read in three steps. `sample.py` and `new_rows.py` are the ways in.

1. `parse` turns a file into rows of text, a typed frame, or arrays.
2. `decide` makes every guess, by named rules that each have a reason.
3. `build` makes the values from what was decided. It and `decide` do not import each other.

Each step returns its notes with its result. A refusal names the file, the cause and the remedy.
"""
