import re
from collections import Counter

from slotwise.lint.evidence.labels import LabelCounts
from slotwise.lint.evidence.places import WIDESPREAD, SamplePlace, common_languages, matching_samples
from slotwise.lint.rule import Findings, Fix, Index, Report, RuleContext, Sample, Severity, rule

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
_REPLY = re.compile(rf"\A\s*(?:{'|'.join(_REPLIES)})", re.IGNORECASE)


@rule("generator-reply", "hygiene", Severity.WARNING)
def generator_reply(context: RuleContext) -> Findings:
    """The sample is a language model's refusal, or its remark about the task. No user would say it.

    The rule knows a short list of openings, most of them English. It flags nothing if the corpus is about such
    replies. That is so if there are at least five, and they make up a fifth of the samples in their language or half
    of the samples of their intent.
    Only the editor offers the fix, which removes the sample, and `--fix` never applies it.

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
    matches = matching_samples(context, _REPLY, _intents)
    replies_are_common, by_intents = common_languages(context, matches, WIDESPREAD), Counter[tuple[str, ...]]()
    for match in matches:
        by_intents[match.found] += len(match.places)
    for match in matches:
        intent_size = context.evidence(LabelCounts).samples_with(match.found)
        is_its_subject = by_intents[match.found] >= max(WIDESPREAD.samples, intent_size / 2)
        if not is_its_subject and match.language not in replies_are_common:
            yield match.places.flag(Severity.WARNING, _describe)


def _intents(sample: Sample) -> tuple[str, ...]:
    return sample.intents


def _describe(_index: Index, _place: SamplePlace) -> Report:
    message = "This reads like a language model's reply to its prompt, not like a user's words."
    return Report(message, fix=Fix("Remove the sample", None, is_guess=True))
