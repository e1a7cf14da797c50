"""An assessment for people to read: its sentences, tables, figures and page."""
