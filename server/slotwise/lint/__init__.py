"""The rules, the evidence that they weigh, and their findings."""
