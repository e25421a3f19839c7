/// <reference types="tree-sitter-cli/dsl" />

// What Slang, HLSL and GLSL share. A dialect supplies `_reserved_modifier` and `_contextual_modifier`.
module.exports = grammar({
  name: 'core',

  word: ($) => $.identifier,

  extras: ($) => [/[\s\ufeff\u00a0]/, $.comment, $.directive],

  reserved: {
    global: () => ['if', 'else', 'for', 'while', 'do', 'switch', 'return', 'break', 'continue', 'struct'],
    none: () => [],
  },

  inline: ($) => [$._expressions, $._value, $._member, $._statement, $._member_name, $._generic_argument, $._condition],

  conflicts: ($) => [
    [$._expression, $.generic_name],
    [$._cast_operand, $.generic_name],
    [$._constant, $.generic_name],
    [$._path, $._modifier],
    [$.modifiers],
    [$.parenthesized_expression, $.cast_expression],
  ],

  rules: {
    source_file: ($) => repeat($._member),
    ...require('./declarations'),
    ...require('./statements'),
    ...require('./expressions').rules,
    _reserved_modifier: () => 'const',
    _contextual_modifier: () => 'precise',
    ...require('./tokens'),
  },
});
