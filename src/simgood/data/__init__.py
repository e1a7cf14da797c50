"""Internal: reading the files and arrays that users bring."""
