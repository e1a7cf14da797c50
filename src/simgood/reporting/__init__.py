"""Internal: what the study's report and an assessment's share."""
