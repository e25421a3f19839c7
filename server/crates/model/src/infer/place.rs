//! Which expressions are places that may be written, and what a write to one changes.

use stagelight_platform::catalogue::Direction;
use stagelight_platform::{Restrictions, Role, Row, RowKind};
use stagelight_syntax::ast::{
    BinaryOperator, DeclId, DeclKind, ExprId, ExprKind, FunctionKind, UnaryOperator,
};

use super::Inference;
use super::call::CallSite;
use crate::form::Form;
use crate::{Access, Answer, CallKind, DeclRef, FailureKind, Immutable, Symbol, Type, Write};

/// The uses inside a target are the latest, apart from those of later arguments.
const MOST_RECENT_USES: usize = 256;

impl Inference<'_> {
    pub(super) fn write(&mut self, target: ExprId, access: Access) {
        if self.body.is_writable(target) == Answer::No {
            self.fail_at(target, FailureKind::NotWritable(target, self.why_unwritable(target)));
        }
        self.refuse_float_subscript(target);
        self.mark_written(target, access);
    }

    /// slangc converts it only for the subscript that reads a buffer.
    fn refuse_float_subscript(&mut self, target: ExprId) {
        let places = std::iter::successors(Some(target), |&it| self.container(it));
        if let Some(ExprKind::Index { base, indices }) = places.last().map(|it| &self.item[it].kind)
            && let [value] = indices[..]
            && matches!(self.body.type_of(value), Type::Scalar(it) if it.is_float())
            && self.body.type_of(*base).has_role(Role::StructuredBuffer)
            && self.program.restrictions() == Restrictions::Slangc
        {
            let (expected, reason) = (Type::INT, crate::Expectation::Subscript);
            self.fail_at(value, FailureKind::Mismatch { value, expected, reason });
        }
    }

    /// Follows a target down to the variable or resource that it changes.
    fn mark_written(&mut self, id: ExprId, access: Access) {
        let mut recent_uses = self.body.uses.iter_mut().rev().take(MOST_RECENT_USES);
        if let Some(used) = recent_uses.find(|used| used.expr == Some(id)) {
            used.access = access;
        }
        if let Some(Symbol::Declared(instance)) = self.body.symbol(id).cloned() {
            if matches!(self.program.decl(instance.decl).kind, DeclKind::Property { .. }) {
                if access == Access::Write {
                    // The getter does not run after all.
                    self.body.calls.retain(|call| call.expr != id || call.kind != CallKind::Direct);
                }
                let site = CallSite { expr: id, span: self.item[id].span, arguments: &[] };
                return self.call_accessor(&instance, "set", site);
            }
            let variable = instance.decl;
            self.body.changed.insert(variable);
            self.body.writes.push(Write { variable, expr: id, access, guard: self.guard });
        }
        if let Some(base) = self.container(id) {
            self.mark_written(base, access);
        }
    }

    /// For what is passed to something unknown.
    pub(super) fn mark_possibly_written(&mut self, exprs: &[ExprId]) {
        for &expr in exprs {
            let mut place = Some(expr);
            while let Some(id) = place {
                self.body.changed.extend(self.body.referent(id));
                place = self.container(id);
            }
        }
    }

    /// The expression that `id` is stored in, unless it is reached through a resource or a pointer.
    fn container(&self, id: ExprId) -> Option<ExprId> {
        let (base, is_subscript) = self.base_of(id)?;
        let is_stored_inside = match self.body.type_of(base) {
            Type::Unknown | Type::Pointer(_) => false,
            ty @ Type::Builtin(..) => !is_subscript && self.program.dereferenced(ty).is_none(),
            ty => !self.program.is_buffer_reference(ty),
        };
        (is_stored_inside && !self.body.is_type(base)).then_some(base)
    }

    /// What stands before a dot or a subscript, and whether it is the latter.
    fn base_of(&self, id: ExprId) -> Option<(ExprId, bool)> {
        match self.item[id].kind {
            ExprKind::Member { base, .. } => Some((base, false)),
            ExprKind::Index { base, .. } => Some((base, true)),
            _ => None,
        }
    }

    /// Whether a value of type `ty` may be written. Its operands and its symbol are recorded.
    pub(super) fn is_writable(&self, id: ExprId, ty: &Type) -> Answer {
        // To slangc a handle is a value like any other.
        if self.is_indirect(ty) && self.program.form(ty).is_none() && !self.is_abstract(ty) {
            return Answer::Unknown;
        }
        match self.writability(id) {
            Writability::Known(answer) => answer,
            Writability::Refused(_) => Answer::No,
            Writability::As(holder) => self.body.is_writable(holder),
        }
    }

    /// Whether a write to a part of it may change something else, and so needs no writable whole.
    fn is_indirect(&self, ty: &Type) -> bool {
        ty.is_open() || is_handle(ty) && self.program.dialect().typing.narrows_scalars
    }

    fn why_unwritable(&self, id: ExprId) -> Immutable {
        match self.writability(id) {
            Writability::Refused(reason) => reason,
            Writability::As(holder) => self.why_unwritable(holder),
            Writability::Known(_) => Immutable::Value,
        }
    }

    fn writability(&self, id: ExprId) -> Writability {
        use UnaryOperator::*;
        let is_known =
            |operand| !self.body.type_of(operand).is_open() && !self.body.is_type(operand);
        let is_number =
            |operand| is_known(operand) && self.body.type_of(operand).scalar().is_some();
        // DXC follows C++, in which a cast, a `++` or a method may give a place.
        let follows_cpp = self.program.dialect().typing.truncates_vectors;
        let is_value = match (&self.item[id].kind, self.body.symbol(id)) {
            (_, Some(Symbol::Declared(instance))) => {
                return self.declared_writability(id, instance.decl);
            }
            (ExprKind::Member { name, .. }, Some(Symbol::Swizzle)) if repeats(&name.text) => {
                return Writability::Refused(Immutable::RepeatedComponent);
            }
            (ExprKind::Member { .. } | ExprKind::Index { .. }, None | Some(Symbol::Swizzle)) => {
                return self.part_writability(id);
            }
            (ExprKind::Member { .. }, Some(Symbol::Builtin(row))) if !is_builtin_input(row) => {
                return self.part_writability(id);
            }
            (_, Some(Symbol::Builtin(row))) if is_builtin_input(row) => {
                return Writability::Refused(Immutable::Builtin);
            }
            (&ExprKind::Unary { operator: Dereference, operand }, _)
                if let Some(pointer) = self.read_only_pointer(operand) =>
            {
                return Writability::Refused(Immutable::Pointee(pointer));
            }
            (ExprKind::Name(name), _) if name == "this" => return self.this_writability(),
            (
                ExprKind::Integer { .. }
                | ExprKind::Float { .. }
                | ExprKind::Bool(_)
                | ExprKind::List(_),
                _,
            ) => true,
            (ExprKind::Binary { operator: BinaryOperator::Comma, .. }, _) => {
                matches!(self.program.restrictions(), Restrictions::Glslang | Restrictions::Dxc)
            }
            (ExprKind::Binary { left, right, .. }, _) => is_number(*left) && is_number(*right),
            (ExprKind::Unary { operator: Plus | Negate | Not | Complement, .. }, _) => true,
            (ExprKind::Unary { operator: Increment | Decrement, operand }, _) => {
                (!follows_cpp || self.item[*operand].span.start == self.item[id].span.start)
                    && is_number(*operand)
            }
            (ExprKind::Conditional { then, .. }, _) => is_number(*then),
            (&ExprKind::Cast { ty, value }, _) => {
                let scalars = [ty, value].map(|it| self.body.type_of(it).scalar());
                self.program.restrictions() == Restrictions::Dxc
                    && matches!(scalars, [Some(to), Some(from)] if to.is_float() != from.is_float())
            }
            (ExprKind::Assign { .. }, _) => !self.program.dialect().typing.narrows_scalars,
            (ExprKind::Call { callee, arguments }, _) => match self.body.symbol(*callee) {
                _ if self.body.is_type(*callee) => {
                    // FXC writes through a constructor to its arguments.
                    (arguments.len() != 1 || !self.program.dialect().typing.narrows_scalars)
                        && self.program.restrictions() != Restrictions::Unlisted
                }
                Some(Symbol::Declared(_)) => true,
                Some(Symbol::Builtin(_)) if let Some((base, _)) = self.base_of(*callee) => {
                    let receiver = self.body.type_of(base);
                    receiver.has_role(Role::ConstantResult)
                        || receiver.is_resource() && self.program.dereferenced(receiver).is_none()
                }
                Some(Symbol::Builtin(row)) => {
                    row.kind == RowKind::Function
                        && !row.path.contains("::")
                        && !row.path.starts_with('_')
                }
                _ => false,
            },
            _ => false,
        };
        if is_value {
            Writability::Refused(Immutable::Value)
        } else {
            Writability::Known(Answer::Unknown)
        }
    }

    fn declared_writability(&self, id: ExprId, at: DeclRef) -> Writability {
        let (program, decl) = (self.program, self.program.decl(at));
        match &decl.kind {
            DeclKind::Variable(_) => {}
            DeclKind::EnumCase { .. } | DeclKind::Generic { .. } => {
                return Writability::Refused(Immutable::Constant(at));
            }
            DeclKind::Property { accessors, .. }
                if !accessors.is_empty()
                    && accessors.iter().all(|&it| program.name(at.beside(it)) == "get") =>
            {
                return Writability::Refused(Immutable::NoSetter(at));
            }
            DeclKind::Property { accessors, .. } => {
                return self.setter_writability(id, at, accessors);
            }
            DeclKind::Function(_) if matches!(self.item[id].kind, ExprKind::Index { .. }) => {
                return Writability::Refused(Immutable::Value);
            }
            _ => return Writability::Known(Answer::Unknown),
        }
        let has = |word| decl.has_modifier(word);
        let is_constant = has("const") || self.is_modern_parameter(at);
        if is_constant && program.direction(at) == Direction::In || has("let") || has("__constref")
        {
            return Writability::Refused(Immutable::Constant(at));
        } else if has("readonly") && !self.body.type_of(id).is_resource() {
            return Writability::Refused(Immutable::Storage(at));
        }
        let is_member = matches!(self.item[id].kind, ExprKind::Member { .. });
        let is_field =
            || program.parent(at).is_some_and(|it| program.decl(it).as_aggregate().is_some());
        if program.is_global_variable(at) && !has("static") {
            self.global_writability(at)
        } else if self.is_captured(at) {
            Writability::Refused(Immutable::Captured(at))
        } else if has("static") || !is_field() {
            Writability::Known(Answer::Yes)
        } else if is_member {
            self.part_writability(id)
        } else {
            self.this_writability()
        }
    }

    /// `name : Type`, which is a constant unless it is an output.
    fn is_modern_parameter(&self, at: DeclRef) -> bool {
        let (program, decl) = (self.program, self.program.decl(at));
        let ty =
            decl.as_variable().and_then(|it| it.ty).filter(|_| at.item == self.scope.decl.item);
        ty.is_some_and(|it| self.item[it].span.start > decl.name.span.start)
            && decl.modifiers.is_empty()
            && program.parent(at).is_some_and(|it| program.parameters(it).any(|own| own == at))
    }

    /// A setter changes the value that it is called on, unless it says otherwise.
    fn setter_writability(
        &self,
        id: ExprId,
        property: DeclRef,
        accessors: &[DeclId],
    ) -> Writability {
        let program = self.program;
        let is_plain = |&it: &DeclId| {
            let accessor = program.decl(property.beside(it));
            accessor.name.text != "ref"
                && accessor.attributes.is_empty()
                && accessor.as_function().is_some_and(|it| it.body.is_some())
        };
        let is_struct = |ty: &Type| {
            ty.declaration().is_some() && program.is_plain_data(ty) && !program.is_class(ty)
        };
        match self.base_of(id) {
            Some((base, _))
                if !accessors.is_empty()
                    && accessors.iter().all(is_plain)
                    && is_struct(self.body.type_of(base)) =>
            {
                Writability::As(base)
            }
            _ => Writability::Known(Answer::Unknown),
        }
    }

    /// A lambda has a copy of each local that it names.
    fn is_captured(&self, variable: DeclRef) -> bool {
        let program = self.program;
        let Some((function, _)) = self.returns.as_ref().filter(|_| program.decl(variable).is_local)
        else {
            return false;
        };
        program.decl(*function).as_function().is_some_and(|it| it.kind == FunctionKind::Lambda)
            && !program.decl(*function).span.contains(program.decl(variable).span)
    }

    fn this_writability(&self) -> Writability {
        match self.constant_method() {
            Some(method) => Writability::Refused(Immutable::This(method)),
            None => Writability::Known(Answer::Unknown),
        }
    }

    /// The method being walked, if it may not change its value.
    pub(super) fn constant_method(&self) -> Option<DeclRef> {
        let program = self.program;
        if !program.dialect().typing.methods_are_constant {
            return None;
        }
        let is_function = |at: &DeclRef| program.decl(*at).as_function().is_some();
        let method = program.ancestors(self.scope.decl).find(is_function)?;
        let (decl, this) = (program.decl(method), program.this_type(&self.scope)?);
        let is_class = program.is_class(&this);
        let is_constant = match decl.as_function()?.kind {
            FunctionKind::Plain | FunctionKind::Operator => true,
            FunctionKind::Accessor => decl.name.text == "get",
            _ => false,
        };
        let says_so = ["mutating", "__ref"].iter().any(|it| decl.attribute(it).is_some());
        (is_constant && !says_so && !is_class && !decl.has_modifier("static")).then_some(method)
    }

    fn global_writability(&self, global: DeclRef) -> Writability {
        let program = self.program;
        // A member of a block is stored as the block is.
        let has = |words: &[&str]| {
            let mut around = program.ancestors(global).map(|at| program.decl(at));
            around.any(|decl| decl.modifiers.iter().any(|word| words.contains(&word.text.as_str())))
        };
        let refused = Writability::Refused(Immutable::Storage(global));
        if has(&["groupshared", "shared", "out"]) {
            Writability::Known(Answer::Yes)
        } else if has(&["uniform", "in", "attribute", "readonly", "cbuffer", "tbuffer"]) {
            refused
        } else if has(&["buffer"]) {
            Writability::Known(Answer::Yes)
        } else if program.dialect().typing.globals_are_uniform {
            // GLSL's rules may hold where its built-ins are imported, and attributes give other storage.
            let is_special = program.catalogue.is_extended()
                || !program.decl(global).attributes.is_empty()
                || !program.decl(global).modifiers.is_empty();
            if is_special { Writability::Known(Answer::Unknown) } else { refused }
        } else {
            // Whether a `varying` or the like may be written depends on the stage.
            let is_plain = program.decl(global).modifiers.is_empty();
            Writability::Known(if is_plain { Answer::Yes } else { Answer::Unknown })
        }
    }

    /// A pointer's type leaves out its access, so that is read from the variable's declaration.
    fn read_only_pointer(&self, pointer: ExprId) -> Option<DeclRef> {
        let Type::Pointer(_) = self.body.type_of(pointer) else { return None };
        let variable = self.body.referent(pointer)?;
        let item = self.program.signature(variable.item);
        let written = self.program.decl(variable).as_variable()?.ty?;
        let ExprKind::Generic { base, ref arguments } = item[written].kind else { return None };
        let name = |it: ExprId| item.slice(item[it].span).rsplit(['.', ':']).next();
        let access =
            arguments.get(1).filter(|_| name(base) == Some("Ptr")).and_then(|&it| name(it));
        (name(base) == Some("ImmutablePtr") || matches!(access, Some("Read" | "Immutable")))
            .then_some(variable)
    }

    /// A field, an element or a swizzle is as writable as what holds it.
    fn part_writability(&self, id: ExprId) -> Writability {
        let Some((base, is_subscript)) = self.base_of(id) else {
            return Writability::Known(Answer::Unknown);
        };
        match self.body.type_of(base) {
            _ if let Some(pointer) = self.read_only_pointer(base).filter(|_| is_subscript) => {
                Writability::Refused(Immutable::Pointee(pointer))
            }
            ty if self.program.dereferenced(ty).is_some_and(|it| is_handle(&it))
                && is_subscript =>
            {
                Writability::Known(Answer::Unknown)
            }
            ty @ Type::Builtin(row, _)
                if row.has_role(Role::ReadOnly)
                    || row.has_any_role(Role::InputPatch | Role::OutputPatch)
                        && self.program.restrictions() == Restrictions::Dxc =>
            {
                Writability::Refused(Immutable::Resource(ty.clone()))
            }
            ty if self.program.is_buffer_reference(ty) || self.program.is_class(ty) => {
                Writability::Known(Answer::Yes)
            }
            // HLSL has no references for an operator to return.
            Type::Declared(_)
                if is_subscript
                    && self.program.restrictions() == Restrictions::Dxc
                    && self.body.calls.last().is_some_and(|it| it.expr == id) =>
            {
                Writability::Refused(Immutable::Value)
            }
            Type::Declared(_) if is_subscript => Writability::Known(Answer::Unknown),
            ty if self.is_indirect(ty)
                && !matches!(self.program.form(ty), Some(Form::Tuple | Form::Number)) =>
            {
                Writability::Known(Answer::Unknown)
            }
            _ => Writability::As(base),
        }
    }
}

enum Writability {
    Known(Answer),
    Refused(Immutable),
    /// That of the expression which holds it.
    As(ExprId),
}

fn is_handle(ty: &Type) -> bool {
    matches!(ty, Type::Builtin(..) | Type::Pointer(_))
}

fn is_builtin_input(row: &Row) -> bool {
    row.kind == RowKind::Constant
        || row.conditions.writes.as_ref().is_some_and(|needs| needs.alternatives().is_empty())
}

/// Whether a swizzle names a component twice.
fn repeats(swizzle: &str) -> bool {
    match swizzle.strip_prefix('_') {
        Some(cells) => cells
            .split('_')
            .enumerate()
            .any(|(index, cell)| cells.split('_').take(index).any(|it| it == cell)),
        None => swizzle.char_indices().any(|(index, letter)| swizzle[..index].contains(letter)),
    }
}
