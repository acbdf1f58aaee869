# Findings cross files, so the check reads all that Git tracks, and not only the staged files.
- id: slotwise-check
  name: slotwise check
  description: Find inconsistent intent and slot annotations.
  entry: slotwise check --tracked --format concise
  language: python
  pass_filenames: false
  files: ""
  always_run: true
- id: slotwise-format
  name: slotwise format
  description: Give .nlu files their canonical spacing.
  entry: slotwise format --force-exclude
  language: python
  files: (?i)\.nlu$
