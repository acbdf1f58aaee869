"""The ways in which `check` prints findings."""
