"""Several assessments together: which candidate is best across their data sets."""
