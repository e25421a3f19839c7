/// <reference types="tree-sitter-cli/dsl" />

const { separated, withTrailingComma, words, leftAngle } = require('./combinators');
const { LIKELIHOOD, PRECEDENCE } = require('./precedence');

// What HLSL and Slang share beyond the core.
module.exports = grammar(require('./grammar'), {
  name: 'hlsl_family',

  conflicts: ($, inherited) => [...inherited, [$._computed, $._generic_member]],

  rules: {
    _type_modifier: () => words('const unorm snorm row_major column_major typename'),

    _modifier: ($, inherited) => choice(inherited, alias($._type_modifier, $.modifier)),

    _path: ($, inherited) => choice(inherited, $.scoped_name, $.global_name),

    scoped_name: ($) => seq(field('base', $._path), '::', $._member_name),

    global_name: ($) => seq('::', field('name', $.identifier)),

    _member_name: ($) => field('name', choice($.identifier, $.operator_name)),

    operator_name: ($) =>
      seq(
        'operator',
        choice(
          seq('(', ')'),
          seq('[', ']'),
          $.compound_assignment,
          leftAngle($),
          ...'+ - * / % ! ~ = > <= >= == != << >> & | ^ && || ++ -- , ?: ->'.split(' '),
        ),
      ),

    _computed: ($, inherited) =>
      choice(inherited, $.character, alias($._generic_member, $.generic_name), alias($._size_query, $.call_expression)),

    _generic_member: ($) =>
      prec.dynamic(
        LIKELIHOOD.generic,
        seq(field('base', $.member_expression), field('arguments', $.generic_arguments)),
      ),

    _size_query: ($) =>
      seq(
        field('base', alias($._size_keyword, $.identifier)),
        field('arguments', alias($._size_arguments, $.arguments)),
      ),

    _size_keyword: () => 'sizeof',

    _size_arguments: ($) => seq('(', separated(choice($._expression, $._evident_type)), ')'),

    // A type that cannot be read as a value.
    _evident_type: ($) => $.modified_type,

    _type_operand: ($) => choice($._path, $._evident_type),

    modified_type: ($) => prec.right(seq(alias($._type_modifier, $.modifier), field('type', $._type_operand))),

    _generic_argument: ($, inherited) => choice(inherited, $._evident_type),

    cast_expression: ($, inherited) =>
      choice(
        inherited,
        prec.right(PRECEDENCE.prefix, seq('(', field('type', $._evident_type), ')', field('value', $._value))),
      ),

    _type: ($) =>
      seq(
        field('type', choice($._path, $._specifier, alias($._struct_head, $.struct_specifier))),
        repeat(alias($._type_modifier, $.modifier)),
      ),

    _specifier: ($) => choice($.struct_specifier, $.enum_specifier),

    type_declaration: ($) =>
      seq(
        field(
          'type',
          choice($._specifier, alias($._struct_head, $.struct_specifier), alias($._enum_head, $.enum_specifier)),
        ),
        ';',
      ),

    _declaration: ($, inherited) =>
      choice(
        inherited,
        $.typedef_declaration,
        $.using_declaration,
        $.alias_declaration,
        $.buffer_declaration,
        $.namespace_declaration,
        $.interface_declaration,
        $.assertion,
        $.technique,
      ),

    _local_declaration: ($, inherited) =>
      choice(inherited, $.typedef_declaration, $.using_declaration, $.alias_declaration),

    _declarator_suffix: ($, inherited) =>
      choice(inherited, $.semantic, $.annotation, $.bit_width, $.effect_annotations),

    semantic: ($) => seq(':', field('name', $.identifier)),

    annotation: ($) => seq(':', field('name', $.identifier), field('arguments', $.arguments)),

    bit_width: ($) => seq(':', choice($.number, $.parenthesized_expression)),

    _function_suffix: ($) => choice($.semantic, $.annotation, alias($._type_modifier, $.modifier)),

    _struct_head: ($) =>
      prec.right(seq(choice('struct', 'class'), repeat($.attributes), optional($._type_name), optional($.bases))),

    _type_name: ($) => field('name', $.identifier),

    bases: ($) => prec.right(seq(':', separated($._type_operand))),

    enum_specifier: ($) => seq($._enum_head, field('body', $.enum_cases)),

    _enum_head: ($) =>
      seq(
        'enum',
        optional(field('keyword', choice('class', 'struct'))),
        repeat($.attributes),
        optional($._type_name),
        optional($.bases),
      ),

    enum_cases: ($) => seq('{', withTrailingComma($.enum_case), '}'),

    enum_case: ($) => seq(repeat($.attributes), field('name', $.identifier), optional($._initializer)),

    typedef_declaration: ($) => seq('typedef', optional($.modifiers), $._type, $._declarators, ';'),

    using_declaration: ($) => seq('using', optional('namespace'), field('type', $._path), ';'),

    alias_declaration: ($) =>
      seq('using', field('name', $.identifier), repeat($.attributes), '=', optional($.modifiers), $._type, ';'),

    buffer_declaration: ($) =>
      seq(
        field('keyword', choice('cbuffer', 'tbuffer')),
        optional(field('name', $.identifier)),
        repeat(choice($.annotation, $.semantic, $.effect_annotations)),
        field('body', $.members),
      ),

    namespace_declaration: ($) =>
      seq('namespace', optional(separated(field('name', $.identifier), choice('::', '.'))), field('body', $.members)),

    interface_declaration: ($) => seq('interface', $._type_name, optional($.bases), field('body', $.members)),

    assertion: ($) => seq(choice('static_assert', '_Static_assert'), field('arguments', $.arguments), ';'),

    // The effects framework's syntax, which the compilers skip.
    technique: ($) =>
      seq(
        alias($._technique_keyword, 'technique'),
        optional($.identifier),
        optional($.effect_annotations),
        $.skipped_block,
      ),

    _technique_keyword: () => words('technique technique10 technique11 Technique fxgroup'),

    effect_annotations: ($) => seq(leftAngle($), repeat($.effect_annotation), alias($._closing_angle, '>')),

    effect_annotation: ($) =>
      seq($._path, $.identifier, repeat($.dimension), '=', choice($._constant, $.initializer_list), ';'),

    skipped_block: ($) =>
      seq(
        '{',
        repeat(choice($.skipped_block, reserved('none', $.identifier), $.number, $.string, $._skipped_symbol)),
        '}',
      ),

    _skipped_symbol: () => token(prec(-1, /[^\s{}]/)),
  },
});
