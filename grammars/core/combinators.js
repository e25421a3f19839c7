/// <reference types="tree-sitter-cli/dsl" />

/** @type {(rule: RuleOrLiteral, separator?: RuleOrLiteral) => Rule} */
const separated = (rule, separator = ',') => seq(rule, repeat(seq(separator, rule)));

/** @type {(rule: RuleOrLiteral) => Rule} */
const anySeparated = (rule) => optional(separated(rule));

/** @type {(rule: RuleOrLiteral) => Rule} */
const withTrailingComma = (rule) => optional(seq(separated(rule), optional(',')));

/**
 * One token for many words, which keeps the parse tables narrow.
 * @type {(list: string) => Rule}
 */
const words = (list) => token(choice(...list.trim().split(/\s+/)));

/**
 * A `<`, with or without a space before it.
 * @type {($: GrammarSymbols<string>) => Rule}
 */
const leftAngle = ($) => choice('<', alias($._touching_angle, '<'));

/**
 * Extends a grammar, keeping `identifier` its last rule: of two tokens that match the same text, the earlier wins.
 * @type {typeof grammar}
 */
const dialect = (base, options) => {
  const extended = grammar(base, options);
  const { identifier, ...others } = extended.grammar.rules;
  return { grammar: { ...extended.grammar, rules: { ...others, identifier } } };
};

module.exports = { separated, anySeparated, withTrailingComma, words, leftAngle, dialect };
