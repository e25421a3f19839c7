/// <reference types="tree-sitter-cli/dsl" />

const { separated, anySeparated, words, dialect } = require('../core/combinators');

module.exports = dialect(require('../core/grammar'), {
  name: 'glsl',

  conflicts: ($, inherited) => [
    ...inherited,
    [$._expression, $.spirv_requirement],
    [$._modifier, $._computed],
    [$._modifier, $._computed, $.modifier_call],
    [$.layout, $._computed],
    [$._modifier, $.modifier_call],
    [$._computed, $.modifier_call],
  ],

  rules: {
    _reserved_modifier: () => words('const in out inout uniform invariant precise'),

    // Each of these is a plain name in some version, or without its extension.
    _contextual_modifier: () =>
      words(`
        attribute varying buffer shared centroid sample patch flat smooth noperspective
        highp mediump lowp coherent volatile restrict readonly writeonly nonprivate nontemporal
        devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent
        nonuniformEXT __explicitInterpAMD pervertexNV pervertexEXT perprimitiveNV perprimitiveEXT perviewNV
        taskNV taskPayloadSharedEXT rayPayloadNV rayPayloadEXT rayPayloadInNV rayPayloadInEXT
        hitAttributeNV hitAttributeEXT callableDataNV callableDataEXT callableDataInNV callableDataInEXT
        hitObjectAttributeNV hitObjectAttributeEXT tileImageEXT spirv_by_reference spirv_literal
        __pixel_localEXT __pixel_local_inEXT __pixel_local_outEXT resourceheap samplerheap inline noinline
      `),

    _modifier: ($, inherited) => choice(inherited, $.layout, $.modifier_call, alias('subroutine', $.modifier)),

    modifier_call: ($) =>
      seq(
        field('name', alias(choice('subroutine', $._spirv_modifier), $.modifier)),
        field('arguments', alias($._spirv_arguments, $.arguments)),
      ),

    _spirv_modifier: () =>
      words(`
        spirv_instruction spirv_execution_mode spirv_execution_mode_id spirv_storage_class
        spirv_decorate spirv_decorate_id spirv_decorate_string
      `),

    _spirv_arguments: ($) => seq('(', anySeparated(choice($._expression, $.spirv_requirement)), ')'),

    spirv_requirement: ($) => seq($._path, '=', '[', separated(choice($.string, $.number)), ']'),

    spirv_type: ($) => seq('spirv_type', alias($._spirv_arguments, $.arguments)),

    _path: ($, inherited) => choice(inherited, $.spirv_type),

    _computed: ($, inherited) =>
      choice(inherited, alias(choice($._reserved_modifier, 'layout', 'subroutine', 'precision'), $.identifier)),

    _declaration: ($, inherited) => choice(inherited, $.precision_declaration, $.qualified_names),

    _local_declaration: ($, inherited) => choice(inherited, $.precision_declaration),

    qualified_declaration: ($, inherited) => choice(inherited, seq($.modifiers, choice($.interface_block, ';'))),

    qualified_names: ($) => seq(separated($._path), ';'),

    precision_declaration: ($) =>
      seq(field('keyword', 'precision'), alias($._contextual_modifier, $.modifier), field('type', $._path), ';'),
  },
});
