/// <reference types="tree-sitter-cli/dsl" />

const { separated } = require('../core/combinators');

/** @type {RuleBuilders<string, string>} */
module.exports = {
  _plain_statement: ($, inherited) =>
    choice(
      inherited,
      $.capability_switch,
      $.labelled_statement,
      $.defer_statement,
      $.throw_statement,
      $.catch_statement,
      $.intrinsic_statement,
      $.static_for_statement,
    ),

  binding: ($) => seq(field('keyword', 'let'), field('name', $.identifier), '=', field('value', $._expression)),

  break_statement: ($) => seq('break', optional(field('name', $.identifier)), ';'),

  capability_switch: ($) => seq(choice('__target_switch', '__stage_switch'), field('body', $.block)),

  labelled_statement: ($) => seq(field('name', $.identifier), ':', field('body', $._statement)),

  defer_statement: ($) => seq('defer', field('body', $._statement)),

  throw_statement: ($) => seq('throw', optional(field('value', $._expression)), ';'),

  catch_statement: ($) => prec.right(seq('do', field('body', $._statement), repeat1($.catch_clause))),

  catch_clause: ($) => seq('catch', optional(seq('(', $.parameter, ')')), field('body', $.block)),

  intrinsic_statement: ($) => seq('__intrinsic_asm', separated($._expression), ';'),

  static_for_statement: ($) =>
    seq(
      '$',
      'for',
      '(',
      field('name', $.identifier),
      alias($._reserved_modifier, 'in'),
      field('value', $._expression),
      ')',
      field('body', $._statement),
    ),
};
