"""What the experiments of the learning study share: splits and controls."""
