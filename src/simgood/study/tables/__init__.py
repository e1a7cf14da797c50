"""What the experiments' tables share."""
