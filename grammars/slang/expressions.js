/// <reference types="tree-sitter-cli/dsl" />

const { anySeparated, withTrailingComma, words } = require('../core/combinators');
const { prefix } = require('../core/expressions');
const { LIKELIHOOD, PRECEDENCE } = require('../core/precedence');

/** @type {RuleBuilders<string, string>} */
module.exports = {
  _path: ($, inherited) => choice(inherited, alias($._dotted_path, $.member_expression), $.pack_query),

  pack_query: ($) => seq($._pack_keyword, $.arguments),

  _pack_keyword: () =>
    words(
      '__first __last __trimFirst __trimLast __packBranch __func_as_type __shapeConcat __shapePermute __shapeSwap __shapeReduce',
    ),

  _dotted_path: ($) => seq(field('base', $._path), '.', $._member_name),

  // No type's name goes on past a dot that ends its line, so a half-typed `a.` leaves the next declaration alone.
  member_expression: ($) =>
    choice(
      seq(field('base', $._computed), choice('.', field('operator', '::')), $._member_name),
      seq(field('base', choice($._path, $._computed)), choice('->', alias($._trailing_dot, '.')), $._member_name),
    ),

  _trailing_dot: () => /\.[ \t]*[\r\n]/,

  _evident_type: ($, inherited) => choice(inherited, $.pointer_type, $.function_type),

  _type_operand: ($, inherited) => choice(inherited, $.intersection_type, alias($._operated_type, $.modified_type)),

  pointer_type: ($) =>
    seq(field('type', choice($._path, $.pointer_type)), repeat(alias($._type_modifier, $.modifier)), '*'),

  function_type: ($) =>
    prec.right(
      seq(
        'functype',
        '(',
        anySeparated(seq(repeat(alias($._reserved_modifier, $.modifier)), $._type_operand)),
        ')',
        '->',
        $._type_operand,
      ),
    ),

  intersection_type: ($) =>
    prec.left(1, seq(field('left', $._type_operand), field('operator', '&'), field('right', $._path))),

  _operated_type: ($) => prec.right(seq(alias($._type_operator, $.modifier), field('type', $._type_operand))),

  _type_operator: () => words('no_diff each expand'),

  _size_keyword: () => words('sizeof alignof'),

  _computed: ($, inherited) =>
    choice(
      inherited,
      $.spirv_asm_expression,
      alias(choice($._reserved_modifier, $._type_operator, 'var', 'let', 'func', 'layout', 'using'), $.identifier),
    ),

  parenthesized_expression: ($, inherited) => choice(inherited, seq('(', ')')),

  string_literal: ($) => repeat1(choice($.string, alias($._raw_string, $.string))),

  _raw_string: () =>
    token(choice(/R"\(([^)]|\)+[^")])*\)+"/, /R"\w+\(([^)]|(\)\w*)+[^"\w)]|(\)\w*)*\)")*(\)\w*)*\)\w+"/)),

  _expression: ($, inherited) => choice(inherited, $.lambda_expression),

  unary_expression: ($, inherited) =>
    choice(
      inherited,
      prefix(choice('*', '&', 'try', 'new'), $._expression),
      prec.dynamic(
        LIKELIHOOD.typeOperator,
        seq(
          field('operator', alias($._type_operator, $.modifier)),
          prec.right(PRECEDENCE.prefix, field('value', $._expression)),
        ),
      ),
    ),

  arguments: ($) => seq('(', withTrailingComma($._value), ')'),

  _indices: ($) => seq('[', anySeparated(field('index', $._value)), ']'),

  binary_expression: ($, inherited) =>
    choice(
      inherited,
      prec.left(
        PRECEDENCE.relational,
        seq(
          field('left', $._expression),
          field('operator', choice('is', 'as')),
          field('right', choice($._expression, $.pointer_type)),
        ),
      ),
    ),

  lambda_expression: ($) =>
    prec.right(
      seq(
        field('parameters', alias($._lambda_parameters, $.parameters)),
        '=>',
        field('body', choice($._expression, $.block)),
      ),
    ),

  _lambda_parameters: ($) => seq('(', withTrailingComma(alias($._lambda_parameter, $.parameter)), ')'),

  _lambda_parameter: ($) =>
    seq(
      repeat(alias($._reserved_modifier, $.modifier)),
      choice(
        seq(field('type', choice($._path, $._evident_type)), field('name', $.identifier)),
        seq(field('name', $.identifier), $._type_annotation),
      ),
    ),

  spirv_asm_expression: ($) =>
    seq('spirv_asm', '{', repeat(choice($.spirv_operand, $.identifier, $.number, $.string, $._skipped_symbol)), '}'),

  spirv_operand: ($) => seq(choice('$', '$$', '&'), choice($.identifier, seq('(', $._expression, ')'))),
};
