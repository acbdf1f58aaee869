import re
from collections.abc import Iterator

import numpy as np

from slotwise.lint.context import Context
from slotwise.lint.evidence.census import Census
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.ordinary import WIDESPREAD, is_ordinary
from slotwise.lint.rule import rule

_A = "['’]"
_REPLIES = (
    # A user may say such words too, but only a model goes on to speak of itself.
    r"as an? (?:ai(?: language model| assistant| model)?|(?:large )?language model)\b[^,?]{0,40}?,? (?:i|my)\b[^?]*\Z",
    rf"(?:i{_A}m sorry|i am sorry|i apologi[sz]e|sorry),? (?:but )?(?:as an ai\b|i (?:can{_A}?t|cannot|am unable to)"
    r" (?:assist|comply|fulfil|generate|help with (?:that|this)|provide (?:that|those|examples)))",
    rf"i (?:can{_A}?t|cannot) (?:assist with|comply with|fulfill?|help with) (?:that|this) request",
    rf"(?:(?:sure|certainly|of course|okay)[,!.] )?here(?: are|{_A}s| is) .{{0,60}}?"
    r"\b(?:examples|utterances|paraphrases|variations|sentences|phrases|ways to (?:say|ask))\b.{0,80}:\s*\Z",
    r"let me know if you(?: need|.d like| would like) (?:any )?more (?:examples|utterances|variations)",
    r"(?:als (?:ki-)?sprachmodell|en tant que modèle de langage|como (?:un )?modelo de lengua)"
    r"[^?]{0,40}?\b(?:ich|je|j|puedo|tengo|soy)\b[^?]*\Z",
    r"作为一个?(?:ai|人工智能)[^你您?？]{0,12}我[^?？]*\Z",
    r"(?:\w+[,!.！，] ?)?(?:hier sind|voici|aquí (?:tienes|hay|están)|ecco|aqui estão|以下是|下面是)"
    r" ?\d+.{0,80}[:：]\s*\Z",
    r"```\w*\s*\Z",
)


class _Rows(MarkedRows):
    pattern = re.compile(rf"\A\s*(?:{'|'.join(_REPLIES)})", re.IGNORECASE)


@rule("generator-reply", "hygiene", Severity.WARNING)
def generator_reply(context: Context) -> Iterator[Flags]:
    """The sample is a language model's refusal or its remark about the task, and nothing that a user would say.

    The rule knows a short list of openings, most of them English. It says nothing where such samples are what the
    corpus is about: where at least five of them make up a fifth of their language or half of their intent.
    The fix removes a sample, so it is offered in the editor for one sample at a time, and `--fix` never applies it.

    Flagged:

    ```nlu
    cancel my order -> cancel
    Sure! Here are 10 more examples for this intent: -> cancel
    I'm sorry, but I can't assist with that. -> cancel
    ```

    Preferred:

    ```nlu
    cancel my order -> cancel
    ```
    """

    def describe(_row: int) -> Report:
        message = "This reads like a language model's reply to its prompt, not like a user's words."
        return Report(message, fix=Fix("Remove the sample", None, is_guess=True))

    rows = context.evidence(_Rows).rows()
    intents = context.index.by_row.intent_set[rows]
    in_intent, sizes = np.bincount(intents)[intents], context.evidence(Census).samples.sum(axis=0)[intents]
    is_its_subject = (in_intent >= WIDESPREAD.samples) & (2 * in_intent >= sizes)
    rows = rows[~is_its_subject & ~is_ordinary(context, rows, WIDESPREAD)]
    yield Flags(rows, Severity.WARNING, no_evidence(rows), describe)
