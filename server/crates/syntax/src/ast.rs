//! The tree that all three languages lower to. Types are expressions, since only name lookup tells
//! the two apart.

use std::ops::Index;

use smol_str::SmolStr;
use stagelight_source::Span;

/// One declaration of a file, namespace or struct, parsed on its own. Its spans count from the
/// start of `text`, so an item that only moved is the same item.
#[derive(Debug, Default)]
pub struct Item {
    pub text: Box<str>,
    /// More than one where a declaration has several declarators, or defines a type and a variable
    /// of it.
    pub roots: Vec<DeclId>,
    pub decls: Vec<Decl>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    pub errors: Vec<SyntaxError>,
    pub text_hash: u64,
    /// For a function, of the text before its body; for anything else, `text_hash`.
    pub outline_hash: u64,
    /// These two are of its declarations outside function bodies, and spare a pass over them.
    pub has_bases: bool,
    pub marks_visibility: bool,
}

macro_rules! arena_id {
    ($id:ident, $node:ty, $field:ident, $ids:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Index<$id> for Item {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$field[id.0 as usize]
            }
        }

        impl Item {
            pub fn $ids(&self) -> impl DoubleEndedIterator<Item = $id> + use<> {
                (0..self.$field.len() as u32).map($id)
            }
        }
    };
}

arena_id!(DeclId, Decl, decls, decl_ids);
arena_id!(ExprId, Expr, exprs, expr_ids);
arena_id!(StmtId, Stmt, stmts, stmt_ids);

impl Item {
    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// The word of an [`UnaryOperator::Transparent`], such as `try`, and its operand.
    pub fn prefixed(&self, expr: ExprId) -> Option<(&str, ExprId)> {
        let ExprKind::Unary { operator: UnaryOperator::Transparent, operand } = self[expr].kind
        else {
            return None;
        };
        let mut words =
            self.slice(self[expr].span).split(|it: char| !it.is_alphanumeric() && it != '_');
        Some((words.next()?, operand))
    }

    /// Whether it has a body that its `outline_hash` leaves out.
    pub fn is_function(&self) -> bool {
        self.outline_hash != self.text_hash
    }

    /// Those outside function bodies.
    pub fn outer_decls(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        let all = self.decl_ids().zip(&self.decls);
        let before_body = all.take_while(|(_, decl)| !decl.is_local || !self.is_function());
        before_body.filter(|(_, decl)| !decl.is_local)
    }

    pub(crate) fn names_module(&self) -> bool {
        self.roots.iter().any(|&root| matches!(self[root].kind, DeclKind::Module { .. }))
    }

    /// All those in a function's body, at any depth, last first. An item can hold thousands of
    /// other functions.
    pub fn statements_of(&self, function: DeclId) -> impl Iterator<Item = &Stmt> {
        let body =
            self[function].as_function().and_then(|it| it.body).map(|body| (body, self[body].span));
        body.into_iter().flat_map(|(body, span)| {
            self.stmts[..=body.0 as usize]
                .iter()
                .rev()
                .take_while(move |statement| span.contains(statement.span))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
    /// The text may be valid, but is past one of the [`limits`](crate::limits).
    pub is_limit: bool,
}

/// A word and where it stands. Its text is empty where the name is absent or not typed yet.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Decl {
    pub name: Name,
    /// Attributes and modifiers included.
    pub span: Span,
    /// The aggregate, function or property of the same item that holds it.
    pub parent: Option<DeclId>,
    /// Declared inside a function body.
    pub is_local: bool,
    /// `[a(…)]`, `[[ns::a(…)]]`, and modifiers that take arguments, such as
    /// `__target_intrinsic(…)`.
    pub attributes: Vec<Attribute>,
    /// The entries of GLSL's `layout(…)`; `location = 1` has one argument.
    pub layout: Vec<Attribute>,
    /// Bare words: `in`, `static`, `groupshared`, `flat`, `triangle`, `vertices`, `rayPayloadEXT`,
    /// `public`…
    pub modifiers: Vec<Name>,
    /// From `<…>`, `template <…>` or `__generic<…>`; each is a [`DeclKind::Generic`].
    pub generics: Vec<DeclId>,
    pub constraints: Vec<Constraint>,
    pub kind: DeclKind,
}

impl Decl {
    pub fn modifier(&self, word: &str) -> Option<&Name> {
        self.modifiers.iter().find(|modifier| modifier.text == word)
    }

    pub fn has_modifier(&self, word: &str) -> bool {
        self.modifier(word).is_some()
    }

    /// A generic parameter that takes any number of arguments.
    pub fn is_pack(&self) -> bool {
        matches!(self.kind, DeclKind::Generic { is_pack: true, .. })
    }

    /// A generic parameter that takes a value, and no type.
    pub fn is_value_parameter(&self) -> bool {
        matches!(self.kind, DeclKind::Generic { value_type: Some(_), .. })
    }

    pub fn is_cbuffer_or_tbuffer(&self) -> bool {
        self.has_modifier("cbuffer") || self.has_modifier("tbuffer")
    }

    pub fn visibility(&self) -> Option<&str> {
        let mut words = self.modifiers.iter().map(|it| it.text.as_str());
        words.find(|it| matches!(*it, "public" | "internal" | "private"))
    }

    /// Ignores letter case, as the compilers do for `[NumThreads]`.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.text.eq_ignore_ascii_case(name))
    }

    pub fn layout_entry(&self, name: &str) -> Option<&Attribute> {
        self.layout.iter().find(|entry| entry.name.text.eq_ignore_ascii_case(name))
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let DeclKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let DeclKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn as_aggregate(&self) -> Option<&Aggregate> {
        if let DeclKind::Aggregate(aggregate) = &self.kind { Some(aggregate) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// With its namespace and no spaces: `vk::binding`.
    pub name: Name,
    pub arguments: Vec<ExprId>,
    /// The name and arguments, without the square brackets.
    pub span: Span,
}

/// A `where` clause, or an interface's `__constraint`.
#[derive(Clone, Debug)]
pub struct Constraint {
    pub subject: ExprId,
    pub relation: Relation,
    pub bounds: Vec<ExprId>,
    pub is_optional: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `T : IFoo`
    Conforms,
    /// `T == float`
    Equals,
    /// The subject is a call, and a bound is what it is compared with: `nonempty(T)`, `T(int)`,
    /// `countof(T) == 2`.
    Holds,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Variable(Variable),
    Function(Function),
    Aggregate(Aggregate),
    /// `typedef`, `typealias` or `using A = B`.
    Alias {
        target: Option<ExprId>,
        dimensions: Vec<Option<ExprId>>,
    },
    /// A generic parameter. `value_type` is set for a value (`let N : int`, `int N`).
    Generic {
        bounds: Vec<ExprId>,
        value_type: Option<ExprId>,
        default: Option<ExprId>,
        is_pack: bool,
    },
    AssociatedType {
        bounds: Vec<ExprId>,
    },
    EnumCase {
        value: Option<ExprId>,
    },
    /// The accessors are functions of kind [`FunctionKind::Accessor`]. A `__subscript` has
    /// parameters and that name.
    Property {
        ty: Option<ExprId>,
        parameters: Vec<DeclId>,
        accessors: Vec<DeclId>,
    },
    /// The name is the path as written, less any quotes: `Utils.Math`, `utils/math.slang`.
    Module {
        kind: ModuleKind,
        is_quoted: bool,
    },
    /// `using namespace a::b;` or `using a::b;`.
    Using {
        target: ExprId,
    },
    /// Qualifiers that declare nothing, with the names that they apply to: `layout(local_size_x =
    /// 8) in;`, `invariant gl_Position;`, `precision highp float;`, `__require_capability(…);`.
    Qualifiers {
        names: Vec<ExprId>,
    },
    /// `static_assert(…);` and the like, outside a function.
    Assertion {
        arguments: Vec<ExprId>,
    },
    /// An effect's, with the values of its annotations and an [`ExprKind::States`] for each pass.
    Technique {
        states: Vec<ExprId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleKind {
    Module,
    Import,
    Include,
    Implementing,
}

/// A global, field, parameter or local. Slang's `let` lowers to the modifier `let`.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    /// Absent where it is inferred. Declarators of one declaration share it.
    pub ty: Option<ExprId>,
    /// The `[…]` after the name, outermost first.
    pub dimensions: Vec<Option<ExprId>>,
    pub semantic: Option<Name>,
    /// `: register(…)`, `: packoffset(…)`, `: read(…)`, `: write(…)`.
    pub annotations: Vec<Attribute>,
    pub bit_width: Option<ExprId>,
    pub initializer: Option<ExprId>,
    /// The values of an effect's `<…>` annotations, and its state block.
    pub states: Vec<ExprId>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub kind: FunctionKind,
    /// The `A::B` of an out-of-line `void A::B::f() {…}`.
    pub qualifier: Option<ExprId>,
    pub parameters: Vec<DeclId>,
    /// The parentheses and what they hold.
    pub parameters_span: Span,
    pub returns: Option<ExprId>,
    pub throws: Option<ExprId>,
    pub semantic: Option<Name>,
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Plain,
    /// Named `__init`.
    Constructor,
    /// Named with no spaces: `operator+`, `operator[]`, `operator()`; a conversion is `operator`.
    Operator,
    /// Named `get`, `set` or `ref`.
    Accessor,
    Lambda,
}

#[derive(Clone, Debug)]
pub struct Aggregate {
    pub kind: AggregateKind,
    /// What it inherits or conforms to; an enum's underlying type; the `= Impl` of a link-time
    /// type.
    pub bases: Vec<ExprId>,
    /// Empty where they are items of their own, as in a namespace or a struct with methods.
    pub members: Vec<DeclId>,
    pub annotations: Vec<Attribute>,
    /// The braces and what they hold; absent in a forward declaration.
    pub braces: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggregateKind {
    /// Also `class` and `union`.
    Struct,
    Interface,
    Extension {
        target: ExprId,
    },
    Enum {
        is_scoped: bool,
    },
    /// `namespace a::b` lowers to two, nested.
    Namespace,
    /// `cbuffer`, `tbuffer` (kept as a modifier) or a GLSL interface block. Without an instance,
    /// its members are globals. The instance is a sibling variable with the block's modifiers and
    /// layout, typed [`ExprKind::Defined`].
    Block {
        instance: Option<DeclId>,
    },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

/// Parentheses leave no node.
#[derive(Clone, Debug)]
pub enum ExprKind {
    /// What did not parse, with whatever inside it did.
    Error(Vec<ExprId>),
    /// The suffix is in lower case: `u`, `ull`, `us`…
    Integer {
        value: u64,
        suffix: SmolStr,
    },
    Float {
        value: f64,
        suffix: SmolStr,
    },
    Bool(bool),
    /// Without its quotes.
    String(SmolStr),
    /// Also `this`, `This`, `none`, `nullptr`; `unsigned int` is `uint`.
    Name(SmolStr),
    /// `base.name`, `base->name`, or with `is_scoped`, `base::name`.
    Member {
        base: ExprId,
        name: Name,
        is_scoped: bool,
    },
    /// `::name`.
    Global(Name),
    /// `base<arguments>`.
    Generic {
        base: ExprId,
        arguments: Vec<ExprId>,
    },
    /// A subscript, or an array type; `float[]` has no indices.
    Index {
        base: ExprId,
        indices: Vec<ExprId>,
    },
    /// Also constructors, `sizeof(…)` and `fwd_diff(…)`.
    Call {
        callee: ExprId,
        arguments: Vec<ExprId>,
    },
    /// `(ty)value`. `(a) - b` and `(a)(b)` never lower to this: they are a binary operation and a
    /// call.
    Cast {
        ty: ExprId,
        value: ExprId,
    },
    Unary {
        operator: UnaryOperator,
        operand: ExprId,
    },
    Binary {
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
    },
    /// `=`, or with an operator, `+=` and its kin.
    Assign {
        operator: Option<BinaryOperator>,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// `{a, b}`.
    List(Vec<ExprId>),
    /// The type `T*`.
    Pointer(ExprId),
    /// A type that is defined where it is used: `struct S {…} s;`.
    Defined(DeclId),
    /// A function of kind [`FunctionKind::Lambda`]; an expression body lowers to a `return`.
    Lambda(DeclId),
    /// An effect's state block or pass.
    States(Vec<ExprId>),
    /// `name = value`, or with a list as its value, `name(a, b)`.
    State {
        name: ExprId,
        value: ExprId,
    },
    /// `compile profile call` or `CompileShader(profile, call)`.
    Compile {
        profile: Name,
        call: ExprId,
    },
    /// What parses but has no meaning to the model, with the expressions that it mentions:
    /// `spirv_asm {…}`, `functype`.
    Opaque(Vec<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    Not,
    Complement,
    /// Prefix or postfix.
    Increment,
    Decrement,
    Dereference,
    AddressOf,
    /// A prefix word that keeps its operand's type: `no_diff`, `try`, `new`, `each`, `expand`,
    /// `unorm`, `const`…
    Transparent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    And,
    Or,
    /// GLSL's `^^`.
    Xor,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Comma,
    Is,
    As,
    /// Slang's `??`.
    Coalesce,
}

#[derive(Clone, Debug)]
pub struct Stmt {
    pub span: Span,
    pub attributes: Vec<Attribute>,
    pub kind: StmtKind,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    /// What did not parse, with whatever inside it did.
    Error(Vec<ExprId>),
    Block(Vec<StmtId>),
    Declare(Vec<DeclId>),
    Expr(ExprId),
    /// In `if (let x = e)`, `binding` is `x`, with no initializer, and `condition` is `e`.
    If {
        binding: Option<DeclId>,
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `for`, `while` and `do`; the last has `tests_last`.
    Loop {
        start: Option<StmtId>,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        tests_last: bool,
    },
    /// The body holds [`StmtKind::Case`] labels among its statements.
    Switch {
        value: ExprId,
        body: StmtId,
    },
    /// `case value:` or `default:`.
    Case(Option<ExprId>),
    /// `__target_switch` or `__stage_switch`.
    CapabilitySwitch(Vec<CapabilityArm>),
    Return(Option<ExprId>),
    Break(Option<Name>),
    Continue,
    /// `discard`, `demote`, `terminateInvocation`, `ignoreIntersectionEXT` or `terminateRayEXT`.
    Keyword(Name),
    Labelled {
        label: Name,
        body: StmtId,
    },
    Defer(StmtId),
    Throw(Option<ExprId>),
    /// `do body catch (binding) handler`.
    Catch {
        body: StmtId,
        binding: Option<DeclId>,
        handler: StmtId,
    },
}

#[derive(Clone, Debug)]
pub struct CapabilityArm {
    /// The names of its `case` labels; `default` is among them as a name.
    pub labels: Vec<Name>,
    pub body: Vec<StmtId>,
}
