//! Works out the values of expressions, and so which code is generated at all.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;

use enumset::EnumSet;
use stagelight_platform::{Api, Stage, Target};
use stagelight_syntax::ast::{
    BinaryOperator, DeclKind, ExprId, ExprKind, Item, StmtKind, UnaryOperator,
};

use crate::{Body, Guard, GuardId, Instance, Program, Scalar, Symbol, Type};

/// Locals that each double the one before would take for ever.
const MOST_STEPS: u32 = 2_000;

/// Equal by bits, so that a NaN equals itself.
#[derive(Clone, Copy, Debug)]
pub enum Constant {
    Bool(bool),
    Integer(i64),
    Float(f64),
}

/// The values passed for a function's parameters, where they are constant.
pub type Arguments = [Option<Constant>];

impl Constant {
    pub fn as_integer(self) -> Option<i64> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Integer(value) => Some(value),
            Self::Float(_) => None,
        }
    }

    pub fn as_float(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    fn bits(self) -> u64 {
        self.as_integer().map_or_else(|| self.as_float().to_bits(), i64::cast_unsigned)
    }

    pub fn is_true(self) -> bool {
        self.as_float() != 0.0
    }

    pub fn unary(self, operator: UnaryOperator) -> Option<Self> {
        Some(match (operator, self) {
            (UnaryOperator::Plus | UnaryOperator::Transparent, _) => self,
            (UnaryOperator::Not, _) => Self::Bool(!self.is_true()),
            (UnaryOperator::Negate, Self::Float(value)) => Self::Float(-value),
            (UnaryOperator::Negate, _) => Self::Integer(self.as_integer()?.wrapping_neg()),
            (UnaryOperator::Complement, _) => Self::Integer(!self.as_integer()?),
            _ => return None,
        })
    }

    pub fn binary(self, operator: BinaryOperator, right: Self) -> Option<Self> {
        use BinaryOperator::*;
        let integers = self.as_integer().zip(right.as_integer());
        let (x, y) = (self.as_float(), right.as_float());
        let order = integers.map_or(x.partial_cmp(&y), |(a, b)| Some(a.cmp(&b)))?;
        Some(match (operator, integers) {
            (Equal, _) => Self::Bool(order.is_eq()),
            (NotEqual, _) => Self::Bool(order.is_ne()),
            (Less, _) => Self::Bool(order.is_lt()),
            (LessEqual, _) => Self::Bool(order.is_le()),
            (Greater, _) => Self::Bool(order.is_gt()),
            (GreaterEqual, _) => Self::Bool(order.is_ge()),
            (_, None) => Self::Float(match operator {
                Add => x + y,
                Subtract => x - y,
                Multiply => x * y,
                Divide => x / y,
                _ => return None,
            }),
            (_, Some((a, b))) => Self::Integer(match operator {
                Add => a.wrapping_add(b),
                Subtract => a.wrapping_sub(b),
                Multiply => a.wrapping_mul(b),
                Divide => a.checked_div(b)?,
                Remainder => a.checked_rem(b)?,
                ShiftLeft => a.checked_shl(b.try_into().ok()?)?,
                ShiftRight => a.checked_shr(b.try_into().ok()?)?,
                BitAnd => a & b,
                BitOr => a | b,
                BitXor | Xor => a ^ b,
                _ => return None,
            }),
        })
    }

    /// An enum, or a type that is not known, keeps the value as it is.
    pub fn converted_to(self, ty: &Type) -> Option<Self> {
        let scalar = match ty {
            Type::Scalar(scalar) => *scalar,
            Type::Vector(..) | Type::Matrix(..) | Type::Array(..) => return None,
            _ => return Some(self),
        };
        let (integer, unused) =
            (self.as_integer().unwrap_or(self.as_float() as i64), 64 - scalar.bits());
        Some(match scalar {
            Scalar::Bool => Self::Bool(self.is_true()),
            _ if scalar.is_float() => Self::Float(self.as_float()),
            _ if scalar.is_unsigned() => {
                Self::Integer(((integer as u64) << unused >> unused) as i64)
            }
            _ => Self::Integer(integer << unused >> unused),
        })
    }
}

impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && self.bits() == other.bits()
    }
}

impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(formatter),
            Self::Integer(value) => value.fmt(formatter),
            Self::Float(value) => write!(formatter, "{value:?}"),
        }
    }
}

impl Program {
    /// Follows constants, and the locals and parameters that the body never changes.
    pub fn evaluate(&self, body: &Body, expr: ExprId, arguments: &Arguments) -> Option<Constant> {
        let item = self.item(body.item());
        Evaluation { program: self, item, body, arguments, steps: Cell::new(0) }.value(expr)
    }

    /// Of numbers that all have 32 bits, which no layout pads and no option narrows.
    fn size_of(&self, ty: &Type) -> Option<u32> {
        let is_other = |it: &Type| {
            self.is_enum(it)
                || it.scalar().is_some_and(|it| it.bits() != 32 || it == Scalar::Bool)
                || it.declaration().is_some()
                    && self.fields(it).iter().any(|field| {
                        self.decl(field.0).as_variable().is_some_and(|it| it.bit_width.is_some())
                    })
        };
        let count = self.flat_count(ty).filter(|&count| {
            count > 0 && self.dialect().typing.narrows_scalars && !self.holds(ty, is_other)
        })?;
        count.checked_mul(4)
    }

    /// The targets for which the code under each of the body's guards is generated, by [`GuardId`].
    pub(crate) fn live_targets(
        &self,
        body: &Body,
        arguments: &Arguments,
        stage: Option<Stage>,
    ) -> Vec<EnumSet<Target>> {
        let mut live: Vec<EnumSet<Target>> = Vec::with_capacity(body.guards.len());
        for (outer, guard) in &body.guards {
            let outer = outer.map_or(EnumSet::all(), |GuardId(index)| live[index as usize]);
            live.push(if outer.is_empty() {
                outer
            } else {
                outer & self.passing_targets(body, guard, arguments, stage)
            });
        }
        live
    }

    /// The targets that one guard lets through.
    pub fn passing_targets(
        &self,
        body: &Body,
        guard: &Guard,
        arguments: &Arguments,
        stage: Option<Stage>,
    ) -> EnumSet<Target> {
        let value = |expr| self.evaluate(body, expr, arguments);
        let passes = match guard {
            Guard::When(condition, wanted) => {
                value(*condition).is_none_or(|constant| constant.is_true() == *wanted)
            }
            Guard::Case { value: tested, labels, is_default } => {
                value(*tested).is_none_or(|tested| {
                    let is_tested = |&label| {
                        value(label)
                            .map_or(!is_default, |label| label.as_float() == tested.as_float())
                    };
                    labels.iter().any(is_tested) != *is_default
                })
            }
            Guard::Arm { switch, index } => {
                let StmtKind::CapabilitySwitch(arms) = &self.item(body.item())[*switch].kind else {
                    return EnumSet::all();
                };
                let labels = arms.iter().flat_map(|arm| &arm.labels);
                let claimed: EnumSet<Target> =
                    labels.map(|label| label_targets(&label.text, stage).1).sum();
                let own = |label: &str| {
                    if label == "default" { !claimed } else { label_targets(label, stage).0 }
                };
                return arms[*index].labels.iter().map(|label| own(&label.text)).sum();
            }
            Guard::Never => false,
        };
        if passes { EnumSet::all() } else { EnumSet::empty() }
    }
}

/// The targets that surely take a `case` of a capability switch, and those that may.
fn label_targets(label: &str, stage: Option<Stage>) -> (EnumSet<Target>, EnumSet<Target>) {
    let (all, none) = (EnumSet::all(), EnumSet::empty());
    let api = match label {
        "default" => return (none, none),
        "hlsl" => Api::Direct3D,
        "glsl" => Api::OpenGl,
        "spirv" => Api::Vulkan,
        "metal" => Api::Metal,
        "wgsl" => Api::Wgsl,
        "cuda" => Api::Cuda,
        "cpp" => Api::Cpu,
        "c" | "llvm" => return (none, Api::Cpu.targets()),
        _ => {
            return match (label.parse::<Stage>(), stage) {
                (Ok(named), Some(stage)) if named == stage => (all, all),
                (Ok(_), Some(_)) => (none, none),
                _ => (none, all),
            };
        }
    };
    (api.targets(), api.targets())
}

struct Evaluation<'a> {
    program: &'a Program,
    item: &'a Item,
    body: &'a Body,
    arguments: &'a Arguments,
    steps: Cell<u32>,
}

impl Evaluation<'_> {
    fn value(&self, id: ExprId) -> Option<Constant> {
        if self.steps.replace(self.steps.get() + 1) > MOST_STEPS {
            return None;
        }
        let is_type = |expr| self.body.is_type(expr) && *self.body.type_of(expr) != Type::Unknown;
        let value = match self.item[id].kind {
            ExprKind::Integer { value, .. } => Constant::Integer(value as i64),
            ExprKind::Float { value, .. } => Constant::Float(value),
            ExprKind::Bool(value) => Constant::Bool(value),
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Global(_) => {
                match self.body.symbol(id)? {
                    Symbol::Declared(instance) => self.declared(instance)?,
                    Symbol::Builtin(row) => {
                        Constant::Integer(parse_integer(row.conditions.fact("value")?)?)
                    }
                    Symbol::Swizzle => return None,
                }
            }
            ExprKind::Cast { value, .. } => self.value(value)?,
            ExprKind::Call { callee, ref arguments } if is_type(callee) && arguments.len() == 1 => {
                self.value(arguments[0])?
            }
            ExprKind::Call { callee, ref arguments }
                if let [measured] = arguments[..]
                    && self.item.slice(self.item[callee].span) == "sizeof" =>
            {
                Constant::Integer(self.program.size_of(self.body.type_of(measured))?.into())
            }
            ExprKind::Unary { operator, operand } => self.value(operand)?.unary(operator)?,
            ExprKind::Binary {
                operator: operator @ (BinaryOperator::And | BinaryOperator::Or),
                left,
                right,
            } => {
                let deciding = operator == BinaryOperator::Or;
                let sides = [left, right].map(|side| self.value(side).map(Constant::is_true));
                Constant::Bool(if sides.contains(&Some(deciding)) {
                    deciding
                } else {
                    sides[0].and(sides[1])?
                })
            }
            ExprKind::Binary { operator, left, right } => {
                self.value(left)?.binary(operator, self.value(right)?)?
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.value(if self.value(condition)?.is_true() { then } else { otherwise })?
            }
            _ => return None,
        };
        value.converted_to(self.body.type_of(id))
    }

    fn declared(&self, instance: &Instance) -> Option<Constant> {
        let (decl, owner) = (self.program.decl(instance.decl), self.body.owner.decl);
        match &decl.kind {
            DeclKind::Generic { .. } => match instance.bindings.get(instance.decl)? {
                Type::Value(value) => Some(Constant::Integer(*value)),
                _ => None,
            },
            DeclKind::Variable(_) if self.body.changed.contains(&instance.decl) => None,
            DeclKind::Variable(variable) => {
                match self.program.parameters(owner).position(|it| it == instance.decl) {
                    Some(index) => *self.arguments.get(index)?,
                    None if decl.is_local && self.program.parent(instance.decl) == Some(owner) => {
                        self.value(variable.initializer?)
                    }
                    None => self.program.constant_of(instance),
                }
            }
            _ => self.program.constant_of(instance),
        }
    }
}

fn parse_integer(text: &str) -> Option<i64> {
    text.strip_prefix("0x")
        .map_or_else(|| text.parse(), |digits| i64::from_str_radix(digits, 16))
        .ok()
}
