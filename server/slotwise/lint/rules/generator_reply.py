import re
from collections.abc import Iterator

from slotwise.lint.context import Context
from slotwise.lint.finding import Fix, Flags, Report, Severity, no_evidence
from slotwise.lint.marked import MarkedRows
from slotwise.lint.rule import rule

_A = "['’]"
_REPLIES = (
    r"as an? (?:ai\b(?: language model| assistant|,)|(?:large )?language model\b)",
    rf"(?:i{_A}m sorry|i am sorry|i apologi[sz]e|sorry),? (?:but )?(?:as an ai\b|i (?:can{_A}?t|cannot|am unable to)"
    r" (?:assist|comply|fulfil|generate|help with (?:that|this)|provide (?:that|those|examples)))",
    rf"i (?:can{_A}?t|cannot) (?:assist with|comply with|fulfill?|help with) (?:that|this) request",
    rf"(?:(?:sure|certainly|of course|okay)[,!.] )?here(?: are|{_A}s| is) .{{0,60}}?"
    r"\b(?:examples|utterances|paraphrases|variations|sentences|phrases|ways to (?:say|ask))\b.{0,80}:\s*\Z",
    r"let me know if you(?: need|.d like| would like) (?:any )?more (?:examples|utterances|variations)",
    r"als (?:ki-)?sprachmodell|en tant que modèle de langage|como (?:un )?modelo de lengua|作为一个?(?:ai|人工智能)",
    r"(?:\w+[,!.！，] ?)?(?:hier sind|voici|aquí (?:tienes|hay|están)|ecco|aqui estão|以下是|下面是)"
    r" ?\d+.{0,80}[:：]\s*\Z",
    "```",
)


class _Rows(MarkedRows):
    pattern = re.compile(rf"\A\s*(?:{'|'.join(_REPLIES)})", re.IGNORECASE)


@rule("generator-reply", "hygiene", Severity.WARNING)
def generator_reply(context: Context) -> Iterator[Flags]:
    """The sample is a language model's refusal or its remark about the task, and nothing that a user would say.

    The rule knows a short list of openings, most of them English.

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
        return Report(message, fix=Fix("Remove the sample", None), pattern="reply")

    rows = context.evidence(_Rows).rows()
    yield Flags(rows, Severity.WARNING, no_evidence(rows), describe)
