/// <reference types="tree-sitter-cli/dsl" />

const BLOCK_COMMENT = /\/\*[^*]*\*+([^/*][^*]*\*+)*\//;
const REST_OF_LINE = /[^\r\n\\]|\\(\r\n|.|\n)/;

/** @type {RuleBuilders<string, never>} */
module.exports = {
  identifier: () => /[A-Za-z_\u00a1-\ufefe][A-Za-z0-9_\u00a1-\ufefe]*/,

  // The trailing letters are a suffix, or the swizzle of `1.xxx`.
  number: () =>
    token(
      seq(
        choice(/0[xX][0-9a-fA-F]*(\.[0-9a-fA-F]*)?([pP][+-]?\d+)?/, /(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?/),
        /(#INF)?[A-Za-z0-9_]*/,
      ),
    ),

  string: () => /"([^"\\\r\n]|\\(\r\n|.|\n))*"/,

  character: () => /'([^'\\\r\n]|\\.)+'/,

  comment: () => token(choice(seq('//', repeat(REST_OF_LINE)), BLOCK_COMMENT)),

  directive: () => token(seq('#', repeat(choice(REST_OF_LINE, BLOCK_COMMENT)))),

  // A `<` with no space before it, which within angle brackets compares only as a last resort. Each level of
  // `A<B<C>>` has two readings, and tree-sitter keeps only a few.
  _touching_angle: () => token.immediate('<'),

  // Outranks `>>` and `>=` wherever a list in angle brackets can end.
  _closing_angle: () => token(prec(1, '>')),
};
