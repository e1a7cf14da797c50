"""Every number that the experiments share, recomputed from the stored witnesses."""
