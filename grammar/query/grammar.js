// The query language: one query on each line.

const { COMMENT, PADDING, lines, plain, several } = require("../common");

// Curly quotes and the tilde operator are what a PDF's text gives.
const QUOTE = /["“”]/;
const QUOTED = /["“”]([^"“”\\\r\n]|\\[^\r\n])*["“”]/;
const TILDE = /[~∼˜]/;

/** The rules `not`, `and`, `or` and parentheses over `operand`, which bind in that order. */
const booleans = (kind, operand, and = ($) => $._and) => {
  const self = ($) => $[`_${kind}`];
  const binary = (precedence, keyword) => ($) => prec.left(precedence, seq(self($), keyword($), self($)));
  return {
    [`_${kind}`]: ($) =>
      choice(
        operand($),
        alias($[`${kind}_not`], $.not),
        alias($[`${kind}_and`], $.and),
        alias($[`${kind}_or`], $.or),
        alias($[`${kind}_group`], $.group),
      ),
    [`${kind}_not`]: ($) => prec(3, seq(alias($._not, "not"), self($))),
    [`${kind}_and`]: binary(2, ($) => alias(and($), "and")),
    [`${kind}_or`]: binary(1, ($) => alias($._or, "or")),
    [`${kind}_group`]: ($) => seq("(", self($), ")"),
  };
};

/** A name: no white space or `reserved`. It may hold a colon or a dash, but not start with one. */
const name = (reserved) => token(seq(plain(`${reserved}\\-`), repeat(plain(reserved))));

/** A field's name or value. It cannot end with a dash, so that `@id->book` has an arrow. */
const unquoted = (reserved) => repeat1(seq(repeat("-"), plain(`{}(),"“”'‘’<>=~→${reserved}\\-`)));

module.exports = grammar({
  name: "nluq",

  extras: () => [PADDING],

  rules: {
    document: ($) => lines(choice($.comment, $.query)),

    comment: () => choice(COMMENT, token.immediate(/#/)),

    query: ($) =>
      seq(
        choice(seq(field("match", $._match), optional($._intents)), $._intents),
        optional(field("sort", $.sort)),
        optional(field("limit", $.limit)),
      ),

    _intents: ($) => seq(alias(/->|→/, "->"), field("intents", $._intent)),

    ...booleans("match", ($) => choice($._pattern, $.count, $.field_filter, $.wildcard)),
    ...booleans("value", ($) => choice($.string, $.regex, $.bare_words)),
    // A comma joins intents, as it does in the data.
    ...booleans("intent", ($) => choice($.intent, $.quoted_name), ($) => choice($._and, ",")),

    _pattern: ($) => choice($.string, $.slot, $.regex),

    count: ($) =>
      seq(field("pattern", $._pattern), field("operator", $.comparison), field("number", $.number)),

    field_filter: ($) =>
      seq(
        field("field", $.field_name),
        optional(seq(field("operator", $.comparison), field("value", choice($.field_value, $.regex)))),
      ),

    string: ($) =>
      seq(optional(field("similar", $.similar)), alias(QUOTE, '"'), repeat(choice($.word, $.slot)), alias(QUOTE, '"')),

    bare_words: ($) => several(alias($._bare_word, $.word)),

    slot: ($) =>
      seq("{", field("label", $.label), optional(field("attributes", $.attributes)), field("value", $._value), "}"),

    attributes: ($) =>
      seq(alias(token.immediate(prec(1, "(")), "("), $.attribute, repeat(seq(",", $.attribute)), ")"),

    attribute: ($) => seq($.attribute_name, "=", choice($.attribute_value, $.quoted_name)),

    intent: ($) => several($._intent_word),

    sort: ($) =>
      seq(
        alias(token(prec(1, /sortby:/i)), "sortby:"),
        field("key", $.sort_key),
        optional(field("direction", $.direction)),
      ),

    limit: ($) => seq(alias(token(prec(1, /limit:/i)), "limit:"), field("number", $.number)),

    _not: () => /not/i,
    _and: () => /and/i,
    _or: () => /or/i,

    regex: () => token(prec(1, choice(/r['‘’]([^'‘’\\\r\n]|\\[^\r\n])*['‘’]/, /r["“”]([^"“”\\\r\n]|\\[^\r\n])*["“”]/))),
    quoted_name: () => QUOTED,
    field_name: () => token(seq("@", choice(QUOTED, unquoted("!")))),
    field_value: () => token(choice(QUOTED, unquoted(""))),
    wildcard: () => "*",
    similar: () => TILDE,
    comparison: () => /<=?|>=?|!=|==?/,
    number: () => /[0-9]+/,
    sort_key: () => /[\p{L}_][\p{L}\p{N}_-]*/,
    direction: () => /:(asc|desc)/i,
    label: () => token(repeat1(plain('{}("“”'))),
    attribute_name: () => /role|group|value/,
    attribute_value: () => token(repeat1(plain('{}(),"“”'))),
    word: () => token(repeat1(plain('{}"“”'))),
    _bare_word: () => token(seq(plain('{}()"“”~∼˜'), repeat(plain('{}()"“”')))),
    _intent_word: () => name('{}(),"“”'),
  },
});
