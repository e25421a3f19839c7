/// <reference types="tree-sitter-cli/dsl" />

const { separated, anySeparated } = require('./combinators');
const { LIKELIHOOD } = require('./precedence');

/** @type {RuleBuilders<string, never>} */
module.exports = {
  _member: ($) => choice($._declaration, $.qualified_declaration, ';'),

  _declaration: ($) => choice($.variable_declaration, $.function_declaration, $.type_declaration),

  qualified_declaration: ($) => seq($.modifiers, $._declaration),

  members: ($) => seq('{', repeat($._member), '}'),

  modifiers: ($) => repeat1($._modifier),

  _modifier: ($) =>
    choice($.attributes, alias($._reserved_modifier, $.modifier), alias($._contextual_modifier, $.modifier)),

  attributes: ($) => choice(seq('[', $._attribute_list, ']'), seq('[', '[', optional($._attribute_list), ']', ']')),

  _attribute_list: ($) => seq(separated($.attribute), optional(',')),

  attribute: ($) => seq(field('name', $.attribute_name), optional(field('arguments', $.arguments))),

  attribute_name: ($) => seq(optional('::'), separated($.identifier, '::')),

  layout: ($) => seq('layout', '(', anySeparated($.layout_entry), ')'),

  layout_entry: ($) => seq(field('name', $.identifier), optional(seq('=', field('value', $._expression)))),

  _type: ($) => field('type', choice($._path, $.struct_specifier)),

  variable_declaration: ($) => prec.dynamic(LIKELIHOOD.declaration, seq($._type, $._declarators, ';')),

  _declarators: ($) => separated($.declarator),

  declarator: ($) => seq($._declared_name, repeat($._declarator_suffix), optional($._initializer)),

  _declared_name: ($) => field('name', $.identifier),

  _declarator_suffix: ($) => $.dimension,

  dimension: ($) => seq('[', optional($._expression), ']'),

  _initializer: ($) => seq('=', field('value', $._value)),

  function_declaration: ($) => seq($._type, $._declared_name, $._function_rest),

  _function_rest: ($) =>
    seq(field('parameters', $.parameters), repeat($._function_suffix), choice(field('body', $.block), ';')),

  _function_suffix: ($) => $.attributes,

  parameters: ($) => seq('(', anySeparated($.parameter), ')'),

  parameter: ($) =>
    seq(optional($.modifiers), $._type, optional(prec.dynamic(LIKELIHOOD.namedParameter, $.declarator))),

  type_declaration: ($) => seq(field('type', $.struct_specifier), ';'),

  struct_specifier: ($) => seq($._struct_head, field('body', $.members)),

  _struct_head: ($) => seq('struct', optional(field('name', $.identifier))),

  interface_block: ($) =>
    seq(optional(field('name', $.identifier)), field('body', $.members), optional($.declarator), ';'),
};
