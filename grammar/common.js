// What the two grammars share: lines, comments, padding and escapes.

// Tabs and all of Unicode's spaces: a CJK keyboard types U+3000, and pasted text brings U+00A0.
const SPACES = " \\t\\u00a0\\u1680\\u2000-\\u200a\\u202f\\u205f\\u3000";
const PADDING = new RegExp(`[${SPACES}]`);
const NEWLINE = /\r\n|\r|\n/;
const ESCAPE = /\\[^\r\n]/;
const COMMENT = token.immediate(prec(1, seq("#", PADDING, /[^\r\n]*/)));

/** One character that is neither white space nor in `reserved`, or an escape. */
const plain = (reserved) => choice(new RegExp(`[^${SPACES}\\r\\n\\\\${reserved}]`), ESCAPE);

/** `seq(x, repeat(x))`: unlike `repeat1(x)`, an editor can reuse it when it parses again. */
const several = (rule) => seq(rule, repeat(rule));

const lines = (line) => seq(repeat(seq(optional(line), NEWLINE)), optional(line));

module.exports = { COMMENT, PADDING, lines, plain, several };
