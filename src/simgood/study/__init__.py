"""The study of the paper: its data sets, its experiments with their claims, and its report."""
