"""Rasa files for the tests of reading and of editing."""

from tests.support import MEMORY, in_memory

PATH = MEMORY / "nlu.yml"

EVERY_STYLE = """\
# A comment
version: "3.1"
nlu:
- intent: travel  # who goes where
  examples: |
    - to [Oslo](city) from [the capital](city:Rome)

    # - an old example
    -[Bonn]{"entity": "city", "role": "to", "group": "1", "value": 53}\x20
    - via [Kiel][{"entity":"city"},{"entity":"port"}]
- examples: |-
    - yes
  intent: yes
- intent: "list form"
  metadata: {owner: ana}
  examples:
  - text: |
      one [Ulm](city)
    metadata:
      source: [a, b]
  - text: two [Ulm](city)
      or [Bern](city)  # plain
  - text: 'it''s [Köln](city)'
  - text: "\\u00e9 [Ulm]{\\"entity\\": \\"city\\"}\\
      \\ and\\n[Graz](city)"
  - text: >-
      folded [Bad
      Ems](city) here
- intent: 'strings'
  examples: "- a [Linz](city)\\n- b\\n"
- {intent: flow, examples: [{text: "c [Wels](city)"}]}
- synonym: Rome
  examples: |
    - roma
- regex: zip
  examples: |
    - [0-9](x){5}
stories:
- story: s
  steps:
  - intent: travel
"""

WITH_ALIASES = """\
nlu:
- intent: &name go
  examples: &shared |
    - to [Ulm](city)
- intent: fly
  examples: *shared
- intent: *name
  examples:
  - &example {text: &text hi}
  - *example
  - text: *text
"""


def rasa(text):
    return in_memory({PATH.name: text}, "rasa")


def block(*examples, intent="ask"):
    return f"- intent: {intent}\n  examples: |\n" + "".join(f"    - {example}\n" for example in examples)
