/// <reference types="tree-sitter-cli/dsl" />

const { LIKELIHOOD } = require('./precedence');

/** @type {RuleBuilders<string, never>} */
module.exports = {
  block: ($) => seq('{', repeat($._statement), '}'),

  _statement: ($) =>
    choice(
      $._plain_statement,
      $.attributed_statement,
      $._local_declaration,
      alias($._qualified_local, $.qualified_declaration),
    ),

  _qualified_local: ($) => seq($.modifiers, $._local_declaration),

  _local_declaration: ($) => choice($.variable_declaration, $.function_declaration, $.type_declaration),

  attributed_statement: ($) =>
    prec.dynamic(LIKELIHOOD.attributedStatement, seq($.modifiers, field('body', $._plain_statement))),

  _plain_statement: ($) =>
    choice(
      $.block,
      $.empty_statement,
      $.expression_statement,
      $.if_statement,
      $.for_statement,
      $.while_statement,
      $.do_statement,
      $.switch_statement,
      $.case_label,
      $.return_statement,
      $.break_statement,
      $.continue_statement,
      $.discard_statement,
    ),

  empty_statement: () => ';',

  expression_statement: ($) => seq($._expressions, ';'),

  if_statement: ($) =>
    prec.right(
      seq(
        'if',
        $._parenthesized_condition,
        field('then', $._statement),
        optional(seq('else', field('otherwise', $._statement))),
      ),
    ),

  _parenthesized_condition: ($) => seq('(', $._condition, ')'),

  _condition: ($) => field('condition', choice($._expressions, $.binding)),

  binding: ($) =>
    seq(optional($.modifiers), field('type', $._path), field('name', $.identifier), '=', field('value', $._value)),

  for_statement: ($) => seq('for', $._for_header, field('body', $._statement)),

  _for_header: ($) =>
    seq('(', field('start', $._statement), optional($._condition), ';', optional(field('step', $._expressions)), ')'),

  while_statement: ($) => seq('while', $._parenthesized_condition, field('body', $._statement)),

  do_statement: ($) => seq('do', field('body', $._statement), 'while', $._parenthesized_condition, ';'),

  switch_statement: ($) => seq('switch', $._parenthesized_condition, field('body', $._statement)),

  case_label: ($) => seq(choice(seq('case', field('value', $._expression)), 'default'), ':'),

  return_statement: ($) => seq('return', optional(field('value', choice($._expressions, $.initializer_list))), ';'),

  break_statement: () => seq('break', ';'),

  continue_statement: () => seq('continue', ';'),

  discard_statement: () => seq(field('name', 'discard'), ';'),
};
