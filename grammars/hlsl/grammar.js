/// <reference types="tree-sitter-cli/dsl" />

const { anySeparated, words, dialect } = require('../core/combinators');

module.exports = dialect(require('../core/hlsl-family'), {
  name: 'hlsl',

  conflicts: ($, inherited) => [[$.modifiers],
 [$._declared_name, $._generic_qualifier],
 [$._computed, $._generic_member],
 [$._path, $.generic_parameter],
 ...inherited],

  rules: {
    _reserved_modifier: () =>
      words('in out inout uniform static extern inline volatile groupshared nointerpolation constexpr'),

    _contextual_modifier: () =>
      words(`
        linear centroid noperspective sample center precise shared export globallycoherent reordercoherent
        point line triangle lineadj triangleadj vertices indices primitives payload
      `),

    _modifier: ($, inherited) => choice(inherited, alias($._template_header, $.generic_parameters)),

    _template_header: ($) => seq('template', '<', anySeparated($.generic_parameter), alias($._closing_angle, '>')),

    generic_parameter: ($) =>
      seq(
        choice(seq(optional($._template_header), choice('class', alias($._type_modifier, $.modifier))), field('type', $._type_operand)),
        optional(field('pack', '...')),
        optional(field('name', $.identifier)),
        optional(seq('=', field('value', $._generic_argument))),
      ),

    _member_name: ($, inherited) => seq(optional('template'), inherited),

    _type_name: ($, inherited) => prec.right(seq(inherited, optional($.generic_arguments))),

    _declared_name: ($) => field('name', choice($.identifier, $.operator_name, $.qualified_name)),

    qualified_name: ($) =>
      seq(
        field('base', choice($.identifier, $.qualified_name, alias($._generic_qualifier, $.generic_name))),
        '::',
        field('name', choice($.identifier, $.operator_name)),
      ),

    _generic_qualifier: ($) => seq(field('base', choice($.identifier, $.qualified_name)), field('arguments', $.generic_arguments)),

    function_declaration: ($) =>
      choice(
        seq($._type, $._declared_name, optional($.generic_arguments), $._function_rest),
        seq(field('name', 'operator'), $._type, $._function_rest),
      ),

    _initializer: ($, inherited) => choice(inherited, seq(optional(seq('=', 'sampler_state')), $.skipped_block)),

    parameter: ($, inherited) => choice(inherited, seq(optional($.modifiers), $._type, $.semantic)),
  },
});
