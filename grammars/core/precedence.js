/** The levels that have a name. The binary operators take the numbers between them. */
const PRECEDENCE = { comma: 1, assignment: 2, conditional: 3, relational: 11, shift: 12, prefix: 15, parentheses: 16 };

/** Where text has two readings, the one whose parts add up to more wins. */
const LIKELIHOOD = {
  // `a<b && c> d;` and `a * b;` declare.
  declaration: 256,
  // `no_diff(a)` is no call.
  typeOperator: 4,
  // `a < b >> (c)` shifts, though `A<B<C>>(d)` calls.
  shiftRight: 3,
  // `f(a < b, c > -d)` has two arguments.
  sign: 3,
  // `a<b>(c)` calls.
  generic: 2,
  // `(a)(b).c` casts a member.
  cast: 1,
  // `inout payload p` has the type `payload`.
  namedParameter: 1,
  // `(a)++ - b` subtracts.
  prefixIncrement: -8,
  // `sample(x);` calls.
  attributedStatement: -8,
  // `a < b || c > (d)` compares twice.
  logicalArgument: -16,
  // `A<B<4>> c;` nests, though `A<n<4> c;` compares.
  touchingComparison: -32,
};

module.exports = { PRECEDENCE, LIKELIHOOD };
