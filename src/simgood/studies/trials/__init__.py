"""What the experiments of the learning study share: splits, controls and their measurement."""
