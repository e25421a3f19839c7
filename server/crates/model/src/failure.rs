//! What inference found wrong, as data. The rules put it into words.

use smol_str::SmolStr;
use stagelight_platform::Row;
use stagelight_source::Span;
use stagelight_syntax::ast::ExprId;

use crate::{DeclRef, GuardId, Symbol, Type};

/// One that has a name is a mistake only if nothing unseen can declare that name.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// The name that was looked up, or of the function that is called. Empty where the types alone
    /// are at fault.
    pub name: SmolStr,
    pub span: Span,
    pub kind: FailureKind,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FailureKind {
    UnknownName,
    UnknownType,
    UnknownMember(Type),
    ArgumentCount {
        given: usize,
        candidates: Vec<Symbol>,
    },
    /// Of the arguments of `fwd_diff(f)`, `bwd_diff(f)` or an `IFunc`, which no declaration lists.
    SignatureCount {
        given: usize,
        wanted: usize,
    },
    /// A value stands where a type must.
    NotAType,
    /// This variable hides the function or the type that is meant.
    Hidden(DeclRef),
    /// Several declarations of the name are equally near.
    AmbiguousName(Vec<DeclRef>),
    /// A type stands before a `<` that no `>` closes, which parses as a comparison.
    UnclosedGenerics,
    /// Declared in another module, and not `public`.
    Inaccessible(DeclRef),
    /// A value does not convert to the type that its position calls for.
    Mismatch {
        value: ExprId,
        expected: Type,
        reason: Expectation,
    },
    /// It converts, but not whole.
    Loss {
        value: ExprId,
        to: Type,
        loss: Loss,
    },
    /// Several overloads take that many arguments, and none takes their types.
    NoOverload {
        /// The nearest first.
        candidates: Vec<Overload>,
        arguments: Vec<ExprId>,
    },
    /// No overload fits better than all others.
    Ambiguous {
        candidates: Vec<Overload>,
        arguments: Vec<ExprId>,
    },
    /// Of the unary, binary, assigning or conditional expression.
    Operands(ExprId, Need),
    Construction(Type, Misfit),
    Swizzle(Type, BadSwizzle),
    NotIndexable(Type),
    OutOfBounds {
        ty: Type,
        index: i64,
        guard: Option<GuardId>,
    },
    NotWritable(ExprId, Immutable),
    /// A type or a function stands where a value must.
    NotAValue(ExprId),
    NotCallable(Type),
    /// A member that is not static is named with no value of its type.
    NeedsInstance(DeclRef),
    /// A local, and the earlier one of its name in the same scope.
    Redeclared(DeclRef, DeclRef),
    /// The generic arguments of a type or function.
    Generics(Symbol, BadGenerics),
}

/// Why a position calls for its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Expectation {
    /// A variable, field or parameter has it, or a function returns it.
    Declared(DeclRef),
    /// By the parameter's name.
    Builtin(&'static Row, &'static str),
    /// What a derivative takes for this parameter, or for this function's result.
    Derivative(DeclRef),
    Target(ExprId),
    Condition,
    Subscript,
    /// An element or a component of this type.
    Part(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    /// Of components.
    Truncation,
    /// Of range or precision.
    Narrowing,
}

/// A function, with the types of its parameters as far as a call settles them.
#[derive(Clone, Debug, PartialEq)]
pub struct Overload {
    pub symbol: Symbol,
    pub parameters: Vec<Type>,
    /// The first argument that it refuses.
    pub refused: Option<usize>,
}

/// What an operator needs, and its operands are not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Numbers,
    Integers,
    Scalars,
    Booleans,
    /// Sizes that go together, or for `?:` and `==`, one type.
    Agreement,
    /// It evaluates an operand or not, so the one before must be a scalar.
    ShortCircuit,
    /// Anything but a resource.
    Data,
}

/// Why a constructor, cast or list does not make its type.
#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    Components {
        given: u32,
        wanted: u32,
    },
    /// Of a struct's fields or an array's elements.
    Count {
        given: usize,
        wanted: usize,
    },
    From(Type),
    /// The type has no constructor that takes these.
    Arguments(Vec<Type>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadSwizzle {
    OutOfRange,
    MixedSets,
    TooLong,
}

#[derive(Clone, Debug, PartialEq)]
pub enum BadGenerics {
    Count {
        given: usize,
        wanted: usize,
    },
    /// The argument, and the constraint that it does not meet.
    Unsatisfied(Type, Type),
    /// Two types that a `where` requires to be the same.
    Unequal(Type, Type),
    /// Two arguments give this parameter these types, or the same as a literal and as a variable.
    Conflict(DeclRef, Type, Type),
    /// A parameter of type `This` gets another value of this interface.
    OtherThis(Type),
    /// No argument says what this parameter is.
    NotInferred(DeclRef),
    /// The parameter takes a value and gets a type, or the other way round.
    WrongKind(DeclRef),
    NotConstant,
    /// A built-in takes a type, and gets this.
    Value(i64),
    /// Of a vector or matrix.
    Shape,
}

/// Why something cannot be written.
#[derive(Clone, Debug, PartialEq)]
pub enum Immutable {
    Constant(DeclRef),
    /// A uniform, an input, or in a block that is.
    Storage(DeclRef),
    Builtin,
    /// It lies in a resource of this type.
    Resource(Type),
    /// It is reached through this pointer, which only reads.
    Pointee(DeclRef),
    RepeatedComponent,
    /// It is a result, and no place.
    Value,
    /// It is part of `this`, in a function that does not say that it changes that.
    This(DeclRef),
    NoSetter(DeclRef),
    Captured(DeclRef),
    /// It would have to be converted to this type, for an `out` parameter.
    Converted(Type),
}
