/// <reference types="tree-sitter-cli/dsl" />

/** @type {(rule: RuleOrLiteral, separator?: RuleOrLiteral) => Rule} */
const separated = (rule, separator = ',') => seq(rule, repeat(seq(separator, rule)));

/** @type {(rule: RuleOrLiteral) => Rule} */
const anySeparated = (rule) => optional(separated(rule));

/**
 * One token for many words, which keeps the parse tables narrow.
 * @type {(list: string) => Rule}
 */
const words = (list) => token(choice(...list.trim().split(/\s+/)));

module.exports = { separated, anySeparated, words };
