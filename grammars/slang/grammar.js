/// <reference types="tree-sitter-cli/dsl" />

const { dialect } = require('../core/combinators');

module.exports = dialect(require('../core/hlsl-family'), {
  name: 'slang',

  conflicts: ($, inherited) => [
    ...inherited,
    [$._type, $.type_declaration],
    [$._type_operand, $.pointer_type],
    [$._evident_type, $.pointer_type],
    [$._block_rest],
    [$._constant, $.pointer_type],
    [$.layout, $._computed],
    [$.using_declaration, $._computed],
    [$.function_declaration, $._computed],
    [$._modifier, $._computed],
    [$._modifier, $.unary_expression],
    [$._expression, $.pointer_type],
    [$._type, $._expression],
    [$._computed, $._lambda_parameter],
    [$._computed, $.unary_expression],
    [$._modifier, $._computed, $.unary_expression],
  ],

  rules: { ...require('./declarations'), ...require('./statements'), ...require('./expressions') },
});
