// The one-line format. The grammar is total: every line parses, and each fault has a named node,
// so error recovery never runs and a broken line cannot swallow its neighbour.

const { COMMENT, PADDING, lines, plain, several } = require("../common");

/** Words with the space between them. A dash is a token of its own, so that `->` can win over it. */
const phrase = (reserved) => {
  const character = plain(`${reserved}\\-`);
  return token(seq(character, repeat(seq(repeat(PADDING), character))));
};

module.exports = grammar({
  name: "nlu",

  extras: () => [PADDING],

  rules: {
    document: ($) => lines(choice($.comment, $.sample)),

    comment: ($) => choice(COMMENT, $._hash),

    sample: ($) =>
      choice(
        seq(several($._part), optional($.intents)),
        $.intents,
        // Without this, `#{ A b }` would start as a comment.
        seq(alias($._hash, $.text), choice(seq(several($._part), optional($.intents)), $.intents)),
      ),

    _part: ($) => choice($.text, $.slot, $.unclosed_slot, $.stray_brace, $.stray_backslash),

    text: ($) => prec.right(several(choice($._words, $._dash))),

    slot: ($) => prec(1, seq("{", optional($._slot_body), "}")),

    unclosed_slot: ($) => prec.right(seq("{", optional($._slot_body))),

    _slot_body: ($) =>
      prec.right(
        seq(
          field("label", $.label),
          optional(field("attributes", choice($.attributes, $.unclosed_attributes))),
          optional(field("value", $.text)),
        ),
      ),

    attributes: ($) => prec(1, seq($._open_attributes, repeat($._attribute_part), $._close_attributes)),

    unclosed_attributes: ($) => prec.right(seq($._open_attributes, repeat($._attribute_part))),

    _attribute_part: ($) => choice($.attribute, $._attribute_comma, $.bad_attribute),

    bad_attribute: ($) => choice($._attribute_junk, $._equals, $.quoted),

    attribute: ($) =>
      prec.right(
        seq(
          field("name", alias($.bare, $.attribute_name)),
          optional(seq($._equals, optional(field("value", choice($.bare, $.quoted))))),
        ),
      ),

    intents: ($) =>
      seq(
        "->",
        repeat(choice($.intent, ",", alias("->", $.stray_arrow), $.stray_brace, alias("{", $.stray_brace), $.stray_backslash)),
      ),

    intent: ($) => prec.right(several(choice($._intent_words, $._dash))),

    stray_brace: () => "}",
    stray_backslash: () => /\\/,

    label: () => token(prec(1, repeat1(plain("{}(")))),
    bare: () => token(prec(2, repeat1(plain('{}(),="')))),
    quoted: () => token(prec(2, /"([^"\\\r\n]|\\[^\r\n])*"/)),

    _hash: () => token.immediate(/#/),
    _dash: () => /-/,
    _words: () => phrase("{}"),
    _intent_words: () => phrase("{},"),
    _open_attributes: () => token.immediate(prec(3, /\(/)),
    _close_attributes: () => token(prec(2, /\)/)),
    _attribute_comma: () => token(prec(2, /,/)),
    _equals: () => token(prec(2, /=/)),
    _attribute_junk: () => token(prec(2, /["(]/)),
  },
});
