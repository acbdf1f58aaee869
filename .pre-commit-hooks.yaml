# Findings cross files, so the hooks read the whole project and not only the staged files.
- id: slotwise-check
  name: slotwise check
  description: Find inconsistent intent and slot annotations.
  entry: slotwise check --format concise
  language: python
  pass_filenames: false
  files: (?i)(\.(nlu|ya?ml|jsonl?|ndjson|[ct]sv|bio|iob2?|conll|txt|lu|md|toml)|(^|/)(seq\.in|seq\.out|label))$
- id: slotwise-format
  name: slotwise format
  description: Give .nlu files their canonical spacing.
  entry: slotwise format
  language: python
  files: \.nlu$
