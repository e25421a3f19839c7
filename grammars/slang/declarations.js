/// <reference types="tree-sitter-cli/dsl" />

const { separated, anySeparated, withTrailingComma, words, leftAngle } = require('../core/combinators');

/** @type {RuleBuilders<string, string>} */
module.exports = {
  // Slang reserves none of its modifiers, but no type is named like these.
  _reserved_modifier: () =>
    words(`
      in out inout uniform static extern inline public private internal export override groupshared nointerpolation
      constexpr __ref __constref __builtin __global __prefix __postfix __exported __extern_cpp
    `),

  _contextual_modifier: () =>
    words(`
      linear centroid noperspective sample flat smooth pervertex precise shared volatile coherent globallycoherent
      restrict readonly writeonly highp mediump lowp dynamic_uniform param require dyn some buffer
      rayPayloadEXT rayPayloadInEXT hitAttributeEXT callableDataEXT callableDataInEXT hitObjectAttributeNV
      hitObjectAttributeEXT
      point line triangle lineadj triangleadj vertices indices primitives payload
    `),

  _modifier: ($, inherited) =>
    choice(
      inherited,
      $.layout,
      $.modifier_call,
      seq('__generic', $.generic_parameters),
      alias($._type_operator, $.modifier),
    ),

  modifier_call: ($) =>
    prec.right(
      seq(field('name', alias($._modifier_with_arguments, $.modifier)), optional(field('arguments', $.arguments))),
    ),

  _modifier_with_arguments: () =>
    words(`
      __intrinsic_op __target_intrinsic __specialized_for_target __glsl_extension __glsl_version __spirv_version
      __wgsl_extension __cuda_sm_version __builtin_type __builtin_requirement __magic_type __magic_enum
      __intrinsic_type __implicit_conversion __attributeTarget
    `),

  _declaration: ($, inherited) =>
    choice(
      inherited,
      $.let_declaration,
      $.module_declaration,
      $.extension_declaration,
      $.property_declaration,
      $.associated_type,
      $.global_generic,
      $.constraint_declaration,
      $.capability_declaration,
      $.precision_declaration,
      $.syntax_declaration,
    ),

  _local_declaration: ($, inherited) => choice(inherited, $.let_declaration, $.capability_declaration),

  qualified_declaration: ($, inherited) => choice(inherited, seq($.modifiers, choice($.interface_block, ';'))),

  attribute_name: ($, inherited) => prec.right(inherited),

  _attribute_list: ($) => repeat1(seq($.attribute, optional(','))),

  interface_block: ($) => seq(field('name', $.identifier), $._block_rest),

  buffer_declaration: ($) =>
    seq(
      field('keyword', choice('cbuffer', 'tbuffer')),
      field('name', $.identifier),
      repeat(choice($.annotation, $.semantic)),
      $._block_rest,
    ),

  _block_rest: ($) => seq(field('body', $.members), optional(seq($.declarator, ';'))),

  typedef_declaration: ($) =>
    prec.right(seq('typedef', optional($.modifiers), $._type, alias($._alias_name, $.declarator), optional(';'))),

  _alias_name: ($) => prec.right(seq(field('name', $.identifier), repeat($.dimension))),

  _declarators: ($) => separated($.declarator, seq(',', repeat('*'))),

  // The forms with which Slang's own modules extend the language.
  syntax_declaration: ($) =>
    choice(
      seq('attribute_syntax', '[', $.identifier, optional($.parameters), ']', optional($.bases), ';'),
      seq('syntax', $.identifier, optional($.bases), optional(seq('=', $.identifier)), ';'),
      seq('__associatedfunc', $._type_operand, $.identifier, ';'),
      seq(choice(seq('semantic', $.identifier), '__ignored_block'), $.skipped_block),
    ),

  module_declaration: ($) =>
    seq(
      field('keyword', choice('module', 'import', '__import', '__include', 'implementing')),
      optional(field('name', choice($.module_path, $.string))),
      ';',
    ),

  module_path: ($) => separated($.identifier, '.'),

  capability_declaration: ($) =>
    seq(
      field('name', '__require_capability'),
      field('arguments', choice($.arguments, alias($._capability_names, $.arguments))),
      ';',
    ),

  _capability_names: ($) => separated($.identifier, choice('+', ',')),

  precision_declaration: ($) =>
    seq(field('keyword', 'precision'), alias($._contextual_modifier, $.modifier), field('type', $._path), ';'),

  _type: ($, inherited) => choice(inherited, field('type', choice($.pointer_type, $.function_type))),

  let_declaration: ($) =>
    seq(field('keyword', choice('let', 'var')), separated(alias($._typed_name, $.declarator)), ';'),

  _typed_name: ($) =>
    seq(
      field('name', $.identifier),
      optional(seq($._type_annotation, repeat(choice($.semantic, $.annotation)))),
      optional($._initializer),
    ),

  _type_annotation: ($) => seq(':', field('type', $._type_operand)),

  parameters: ($) => seq('(', withTrailingComma($.parameter), ')'),

  parameter: ($, inherited) => choice(inherited, $._modern_parameter),

  _modern_parameter: ($) =>
    seq(
      optional($.modifiers),
      field('name', choice($.identifier, alias($._contextual_modifier, $.identifier))),
      ':',
      repeat(alias($._reserved_modifier, $.modifier)),
      field('type', $._type_operand),
      repeat($.semantic),
      optional($._initializer),
    ),

  _declared_name: ($) => field('name', choice($.identifier, $.operator_name, alias(choice('is', 'as'), $.identifier))),

  function_declaration: ($) =>
    seq(
      choice(
        seq(
          choice(seq(choice($._type, 'func'), $._declared_name), field('name', '__init')),
          optional($.generic_parameters),
        ),
        seq('__func_extension', optional($.generic_parameters), $.identifier, $.arguments),
      ),
      $._function_rest,
    ),

  _function_suffix: ($, inherited) => choice(inherited, $._return_type, $.throws_clause, $.where_clause),

  _return_type: ($) => seq('->', field('type', choice($._type_operand, $.struct_specifier))),

  throws_clause: ($) => seq('throws', $._type_operand),

  generic_parameters: ($) =>
    seq(leftAngle($), anySeparated($.generic_parameter), optional(','), alias($._closing_angle, '>')),

  generic_parameter: ($) =>
    seq(
      choice(
        seq(
          optional(alias($._type_modifier, $.modifier)),
          optional($._pack),
          field('name', $.identifier),
          optional($._bound),
        ),
        seq('let', optional($._pack), field('name', $.identifier), optional($._type_annotation)),
        seq(optional($._pack), field('type', $._path), field('name', $.identifier)),
      ),
      optional(seq('=', field('value', $._generic_argument))),
    ),

  _pack: ($) => field('pack', alias($._type_operator, $.modifier)),

  _bound: ($) => seq(':', field('bound', $._type_operand)),

  where_clause: ($) => seq('where', optional('optional'), $._constraint),

  _constraint: ($) =>
    prec.right(
      choice(
        seq(
          field('type', $._type_operand),
          choice(
            seq(':', separated(field('bound', $._type_operand))),
            seq(field('operator', '=='), field('bound', $._type_operand)),
          ),
        ),
        seq(
          $._path,
          $.arguments,
          optional(
            choice(
              'implicit',
              seq(choice('==', '!=', '>', '>=', '<='), choice($.number, seq($._path, optional($.arguments)))),
            ),
          ),
        ),
      ),
    ),

  constraint_declaration: ($) => seq('__constraint', $._constraint, ';'),

  _type_name: ($, inherited) => prec.right(seq(inherited, optional($.generic_parameters))),

  struct_specifier: ($) => seq($._struct_head, $._constrained_members),

  _constrained_members: ($) => seq(repeat($.where_clause), field('body', $.members)),

  // The semicolon after a closing brace is optional.
  type_declaration: ($) =>
    choice(
      field('type', $._specifier),
      seq(
        field('type', choice(alias($._struct_head, $.struct_specifier), alias($._linked_struct, $.struct_specifier))),
        ';',
      ),
    ),

  _linked_struct: ($) => seq($._struct_head, '=', field('bound', $._type_operand)),

  enum_specifier: ($) => seq($._enum_head, repeat($.where_clause), field('body', $.enum_cases)),

  interface_declaration: ($) => seq('interface', $._type_name, optional($.bases), $._constrained_members),

  extension_declaration: ($) =>
    seq(
      choice('extension', '__extension'),
      optional($.generic_parameters),
      field('type', $._type_operand),
      optional($.bases),
      $._constrained_members,
    ),

  alias_declaration: ($) =>
    seq(
      'typealias',
      $._type_name,
      repeat($.where_clause),
      '=',
      field('type', $._type_operand),
      repeat($.where_clause),
      ';',
    ),

  associated_type: ($) => seq('associatedtype', $._type_name, optional($.bases), repeat($.where_clause), ';'),

  global_generic: ($) =>
    choice(
      seq('type_param', field('name', $.identifier), optional($.bases), repeat($.where_clause), ';'),
      seq(
        '__generic_value_param',
        field('name', $.identifier),
        optional($._type_annotation),
        optional($._initializer),
        ';',
      ),
    ),

  property_declaration: ($) =>
    seq(
      choice(
        seq('property', field('name', $.identifier), $._type_annotation),
        seq('property', field('type', $._type_operand), field('name', $.identifier)),
        seq(
          field('name', '__subscript'),
          optional($.generic_parameters),
          field('parameters', $.parameters),
          optional($._return_type),
          repeat($.where_clause),
        ),
      ),
      choice(field('body', $.accessors), ';'),
    ),

  accessors: ($) => seq('{', repeat(choice($.accessor, ';')), '}'),

  accessor: ($) =>
    seq(
      optional($.modifiers),
      field('name', choice('get', 'set', 'ref')),
      optional(field('parameters', $.parameters)),
      choice(field('body', $.block), ';'),
    ),
};
