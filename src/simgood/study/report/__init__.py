"""The study's page and LaTeX tables, and the words that its experiments share."""
