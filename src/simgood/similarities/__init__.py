"""Internal: kernels and other similarities. `base.Similarity` says what one is."""
