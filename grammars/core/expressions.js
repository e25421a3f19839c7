/// <reference types="tree-sitter-cli/dsl" />

const { anySeparated, withTrailingComma, leftAngle } = require('./combinators');
const { LIKELIHOOD, PRECEDENCE } = require('./precedence');

/** @type {[number, string[]][]} */
const LOGICAL_OPERATORS = [
  [4, ['||', '??']],
  [5, ['^^']],
  [6, ['&&']],
  [10, ['==', '!=']],
  [PRECEDENCE.relational, ['<', '<=']],
];

/** @type {[number, string[]][]} */
const ARITHMETIC_OPERATORS = [
  [7, ['|']],
  [8, ['^']],
  [9, ['&']],
  [PRECEDENCE.shift, ['<<']],
  [13, ['+', '-']],
  [14, ['*', '/', '%']],
];

/** @type {(options: RuleOrLiteral[]) => RuleOrLiteral} */
const anyOf = (options) => (options.length > 1 ? choice(...options) : options[0]);

/** @type {(levels: [number, RuleOrLiteral[]][], operand: Rule) => RuleOrLiteral} */
const binary = (levels, operand) =>
  anyOf(
    levels.map(([level, operators]) =>
      prec.left(level, seq(field('left', operand), field('operator', anyOf(operators)), field('right', operand))),
    ),
  );

/** @type {(operator: RuleOrLiteral, operand: Rule) => Rule} */
const prefix = (operator, operand) =>
  prec.right(PRECEDENCE.prefix, seq(field('operator', operator), field('value', operand)));

/** @type {(condition: Rule, then: Rule, otherwise: Rule) => Rule} */
const conditional = (condition, then, otherwise) =>
  prec.right(
    PRECEDENCE.assignment,
    seq(
      prec(PRECEDENCE.conditional, seq(field('condition', condition), '?')),
      field('then', then),
      ':',
      field('otherwise', otherwise),
    ),
  );

/**
 * A `_path` can name a type or a value, and only the token after it tells which. Sharing it between declarations
 * and expressions lets the parser read both without forking.
 * @type {RuleBuilders<string, never>}
 */
const rules = {
  _path: ($) =>
    choice(
      $.identifier,
      alias($._contextual_modifier, $.identifier),
      $.generic_name,
      alias($._indexed_path, $.index_expression),
    ),

  generic_name: ($) =>
    prec.dynamic(LIKELIHOOD.generic, seq(field('base', $._path), field('arguments', $.generic_arguments))),

  _indexed_path: ($) => seq(field('base', $._path), $._indices),

  generic_arguments: ($) => seq(leftAngle($), anySeparated($._generic_argument), alias($._closing_angle, '>')),

  _generic_argument: ($) => $._constant,

  _constant: ($) =>
    choice(
      $._path,
      $._computed,
      $.unary_expression,
      $.cast_expression,
      alias($._constant_operation, $.binary_expression),
      alias($._constant_choice, $.conditional_expression),
    ),

  _constant_operation: ($) =>
    choice(
      binary(ARITHMETIC_OPERATORS, $._constant),
      prec.dynamic(LIKELIHOOD.logicalArgument, binary(LOGICAL_OPERATORS, $._constant)),
      prec.left(PRECEDENCE.relational, seq(field('left', $._constant), $._comparing_angle, field('right', $._constant))),
    ),

  // A rule of its own, so that this reading counts as unlikely from its first token and never crowds out `A<B<C>>`.
  // Without its field, tree-sitter would optimise the rule away.
  _comparing_angle: ($) =>
    prec.dynamic(LIKELIHOOD.touchingComparison, field('operator', alias($._touching_angle, '<'))),

  _constant_choice: ($) => prec.dynamic(LIKELIHOOD.logicalArgument, conditional($._constant, $._constant, $._constant)),

  _expressions: ($) => choice($._expression, $.comma_expression),

  _value: ($) => choice($._expression, $.initializer_list),

  _expression: ($) =>
    choice(
      $._path,
      $._computed,
      $.unary_expression,
      $.cast_expression,
      $.binary_expression,
      $.conditional_expression,
      $.assignment_expression,
    ),

  _computed: ($) =>
    choice(
      $.number,
      $.string_literal,
      $.parenthesized_expression,
      $.call_expression,
      $.member_expression,
      $.index_expression,
      $.postfix_expression,
    ),

  string_literal: ($) => repeat1($.string),

  parenthesized_expression: ($) =>
    choice(prec(PRECEDENCE.parentheses, seq('(', $._path, ')')), seq('(', $._expressions, ')')),

  cast_expression: ($) =>
    prec.dynamic(
      LIKELIHOOD.cast,
      prec(PRECEDENCE.parentheses, seq('(', field('type', $._path), ')', field('value', $._cast_operand))),
    ),

  // Begins with no binary operator, so `(a) - b` is always a subtraction.
  _cast_operand: ($) =>
    choice($._path, $._computed, $.cast_expression, $.initializer_list, alias($._prefixed, $.unary_expression)),

  call_expression: ($) => seq(field('base', choice($._path, $._computed)), field('arguments', $.arguments)),

  arguments: ($) => seq('(', anySeparated($._value), ')'),

  member_expression: ($) => seq(field('base', choice($._path, $._computed)), '.', $._member_name),

  _member_name: ($) => field('name', $.identifier),

  index_expression: ($) => seq(field('base', $._computed), $._indices),

  _indices: ($) => seq('[', anySeparated(field('index', $._expression)), ']'),

  postfix_expression: ($) => seq(field('value', choice($._path, $._computed)), field('operator', choice('++', '--'))),

  unary_expression: ($) => choice(prec.dynamic(LIKELIHOOD.sign, prefix(choice('+', '-'), $._expression)), $._prefixed),

  _prefixed: ($) =>
    choice(
      prefix(choice('!', '~'), $._expression),
      prec.dynamic(LIKELIHOOD.prefixIncrement, prefix(choice('++', '--'), $._expression)),
    ),

  binary_expression: ($) =>
    choice(
      binary([...LOGICAL_OPERATORS, ...ARITHMETIC_OPERATORS], $._expression),
      binary([[PRECEDENCE.relational, [leftAngle($), '>', '>=']]], $._expression),
      prec.dynamic(LIKELIHOOD.shiftRight, binary([[PRECEDENCE.shift, ['>>']]], $._expression)),
    ),

  conditional_expression: ($) => conditional($._expression, choice($._expressions, $.initializer_list), $._value),

  assignment_expression: ($) =>
    prec.right(
      PRECEDENCE.assignment,
      seq(
        field('left', $._expression),
        field('operator', choice('=', $.compound_assignment)),
        field('right', $._value),
      ),
    ),

  compound_assignment: () => token(choice('+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '|=', '^=')),

  comma_expression: ($) =>
    prec.left(
      PRECEDENCE.comma,
      seq(field('left', $._expressions), field('operator', ','), field('right', $._expression)),
    ),

  initializer_list: ($) => seq('{', withTrailingComma($._value), '}'),
};

module.exports = { rules, prefix };
