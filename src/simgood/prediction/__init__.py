"""The winner of an assessment as a model: it predicts new rows, and is saved and loaded."""
