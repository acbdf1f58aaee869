// What the two grammars share: lines, comments, padding and escapes.

const PADDING = /[ \t]/;
const NEWLINE = /\r\n|\r|\n/;
const ESCAPE = /\\[^\r\n]/;
const COMMENT = token.immediate(prec(1, /#[ \t][^\r\n]*/));

/** One character that is neither white space nor in `reserved`, or an escape. */
const plain = (reserved) => choice(new RegExp(`[^ \\t\\r\\n\\\\${reserved}]`), ESCAPE);

/** `seq(x, repeat(x))`: unlike `repeat1(x)`, an editor can reuse it when it parses again. */
const several = (rule) => seq(rule, repeat(rule));

const lines = (line) => seq(repeat(seq(optional(line), NEWLINE)), optional(line));

module.exports = { COMMENT, PADDING, lines, plain, several };
