//! Calls in every spelling: functions, methods, constructors, operators, subscripts and accessors.

use smol_str::SmolStr;
use stagelight_platform::catalogue::Direction;
use stagelight_platform::{Restrictions, Role, RowKind};
use stagelight_source::Span;
use stagelight_syntax::ast::{DeclKind, ExprId, ExprKind};

use super::Inference;
use super::name::Path;
use crate::form::Form;
use crate::overload::{Callee, Choice};
use crate::{
    Access, Answer, Call, CallKind, FailureKind, Found, Instance, Misfit, Symbol, Type, Want,
};

#[derive(Clone, Copy)]
pub(super) struct CallSite<'a> {
    pub expr: ExprId,
    /// The callee's name.
    pub span: Span,
    pub arguments: &'a [ExprId],
}

impl Inference<'_> {
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Type {
        let mut path = self.path(callee, Want::Callable);
        self.check_hidden_callee(&path);
        let alias = self.follow_required(&mut path.found);
        let is_function = self.prefer_functions(&mut path.found);
        // Slang weighs a type's constructors against the functions of its name.
        path.found.is_partial |= is_function
            && !path.found.decls.is_empty()
            && path.base.is_none()
            && self.program.dialect().typing.overloads_across_scopes
            && self.names_type(&path.name.text);
        let outer_hides = std::mem::take(&mut self.has_hidden_arguments);
        // The compiler's own forms may take capability names.
        if path.found.is_empty() && path.name.text.starts_with("__") {
            self.leniently(arguments);
        } else {
            self.exprs(arguments);
        }
        if is_function
            && path.found.decls.iter().all(|it| self.program.decl(it.decl).generics.is_empty())
            && !path.name.text.starts_with('_')
        {
            arguments.iter().for_each(|&argument| self.ensure_value(argument));
        }
        let compares = self.is_left_of_comparison(&path);
        let hides = std::mem::replace(&mut self.has_hidden_arguments, outer_hides || compares);
        if compares || hides {
            self.mark_possibly_written(arguments);
            self.resolve(path);
            return Type::Unknown;
        }
        if is_function {
            let ty =
                self.call_function(&path, CallSite { expr: id, span: path.name.span, arguments });
            if let Some(alias) = alias {
                self.set_symbol(&path, Symbol::Declared(alias));
            }
            return ty;
        }
        let keyword = self.program.catalogue.find(RowKind::Keyword, &path.name.text);
        let site = CallSite { expr: id, span: self.item[callee].span, arguments };
        let ty = self.resolve(path);
        if self.names_namespace(callee) {
            self.fail_as_value(callee);
        }
        if self.body.is_type(callee) {
            let is_cast = self.item.text[site.span.end as usize..].trim_start().starts_with(')');
            return if is_cast { self.cast_of_group(ty, site) } else { self.construct(ty, site) };
        }
        if let Some(result) = self.call_derivative(callee, site) {
            return result;
        }
        let operators = self.program.member(&ty, "operator()", Want::Callable);
        if let Some(result) = self.call_checked(&operators, site) {
            return result;
        }
        self.mark_possibly_written(arguments);
        if let Some(result) =
            self.call_lambda(callee, site).or_else(|| self.call_functor(callee, site))
        {
            return result;
        }
        if !operators.decls.is_empty()
            && operators.rows.is_empty()
            && !operators.is_partial
            && !arguments.iter().any(|&it| self.is_expansion(it))
        {
            let candidates = operators.decls.into_iter().map(Symbol::Declared).collect();
            self.fail(
                &"operator()".into(),
                site.span,
                FailureKind::ArgumentCount { given: arguments.len(), candidates },
            );
        } else if operators.is_empty() && self.has_only(&ty, &operators) {
            let name = self.item.slice(site.span).into();
            self.fail(&name, site.span, FailureKind::NotCallable(ty));
        }
        if keyword.is_some_and(|row| row.has_role(Role::SizeOf)) {
            Type::UINT
        } else {
            Type::Unknown
        }
    }

    fn names_type(&self, name: &SmolStr) -> bool {
        let is_member = self.program.parent(self.scope.decl).is_some();
        self.program.shaped_type(name).is_some()
            || self.program.catalogue.find(RowKind::Type, name).is_some()
            || is_member && !self.find(name, Want::Type).is_empty()
    }

    /// Puts the functions that a required name stands for in its place, and returns it.
    fn follow_required(&self, found: &mut Found) -> Option<Instance> {
        let alias = found.decls.first()?;
        let functions = self.program.required(alias.decl);
        self.program.decl(functions.first()?.decl).as_function()?;
        let alias = alias.clone();
        *found = Found { decls: functions, ..Found::default() };
        Some(alias)
    }

    /// Drops the types that a function of their name hides. Returns whether the nearest is a
    /// function.
    fn prefer_functions(&self, found: &mut Found) -> bool {
        // GLSL's `texture2D` is a type and a function.
        if found.rows.iter().any(|row| row.kind == RowKind::Function) {
            found.rows.retain(|row| row.kind == RowKind::Function);
        }
        let is_function = |it: &Instance| self.program.decl(it.decl).as_function().is_some();
        if self.program.dialect().typing.functions_hide_types && found.decls.iter().any(is_function)
        {
            found.decls.retain(is_function);
        }
        match (found.decls.first(), found.rows.first()) {
            (Some(nearest), _) => is_function(nearest),
            (None, Some(row)) => matches!(row.kind, RowKind::Function | RowKind::Method),
            (None, None) => false,
        }
    }

    /// `a < b, c > (d)` parses as a generic call. Only what `a` means shows that it is two
    /// comparisons.
    fn is_left_of_comparison(&self, callee: &Path) -> bool {
        let is_value = |found: &Found| match (found.decls.first(), found.rows.first()) {
            (Some(nearest), _) => {
                let decl = self.program.decl(nearest.decl);
                !Want::Callable.accepts(decl) || decl.is_value_parameter()
            }
            (None, Some(row)) => !Want::Callable.accepts_row(row),
            (None, None) => false,
        };
        let name = &callee.name.text;
        match callee.base {
            _ if callee.whole == callee.expr => false,
            Some(_) => callee.special.is_some() || is_value(&callee.found),
            None => name.is_empty() || is_value(&self.find(name, Want::Anything)),
        }
    }

    fn call_function(&mut self, path: &Path, site: CallSite) -> Type {
        let found = &path.found;
        let arguments = self.arguments(site.arguments);
        let mut candidates = self.program.candidates(found, &path.generics, &arguments);
        self.rule_out(found, &mut candidates, site.arguments);
        self.refuse_functions(&candidates, site.arguments);
        let fits = self.check_arguments(&path.name.text, found, &candidates, site);
        let fits = fits && arguments.iter().all(|it| self.has_known_overloads(found, &it.ty));
        let choice = self.program.choose(candidates, &path.generics, &arguments);
        match self.refine(choice, found, site.arguments) {
            Choice::Certain { callee, returns } => {
                let callee = self.record_call(callee, &found.receiver, site);
                if let Callee::Declared(function) = &callee {
                    self.call_witness(function, path, site);
                    self.check_instance(path, function.decl);
                    self.check_receiver(path, function.decl);
                    self.check_own_type(path, function.decl, site.arguments);
                    self.check_generics(path, function);
                    self.check_deduction(path, function, site.arguments);
                } else if let Callee::Builtin(row, _) = callee {
                    self.check_explicit_arguments(path, row);
                }
                self.set_symbol(path, callee.symbol());
                let returns = match (returns, &callee) {
                    (Type::Builtin(row, _), Callee::Builtin(..))
                        if row.has_role(Role::Tuple)
                            && path.base.is_none()
                            && !site.arguments.iter().any(|&it| self.is_expansion(it)) =>
                    {
                        Type::Builtin(row, arguments.iter().map(|it| it.ty.clone()).collect())
                    }
                    (other, _) => other,
                };
                if fits { returns } else { Type::Unknown }
            }
            Choice::Ambiguous { likeliest, returns, .. } => {
                self.body.exprs.set_symbol(path.expr, &likeliest.symbol());
                self.mark_possibly_written(site.arguments);
                if fits { returns } else { Type::Unknown }
            }
            Choice::WrongCount => {
                let declared = found.decls.iter().cloned().map(Symbol::Declared);
                let candidates: Vec<_> =
                    declared.chain(found.rows.iter().map(|&row| Symbol::Builtin(row))).collect();
                self.body.exprs.set_symbol(path.expr, &candidates[0]);
                self.mark_possibly_written(site.arguments);
                if !found.is_partial && !site.arguments.iter().any(|&it| self.is_expansion(it)) {
                    let kind =
                        FailureKind::ArgumentCount { given: site.arguments.len(), candidates };
                    self.fail(&path.name.text, path.name.span, kind);
                }
                Type::Unknown
            }
        }
    }

    /// `expand` makes any number of arguments out of one.
    pub(super) fn is_expansion(&self, argument: ExprId) -> bool {
        self.item.slice(self.item[argument].span).starts_with("expand")
    }

    /// As [`Self::call_found`], and fails if the arguments do not fit.
    pub(super) fn call_checked(&mut self, found: &Found, site: CallSite) -> Option<Type> {
        let mut candidates = self.program.candidates(found, &[], &self.arguments(site.arguments));
        self.rule_out(found, &mut candidates, site.arguments);
        let fits = self.check_arguments(&SmolStr::default(), found, &candidates, site);
        self.call_found(found, site).map(|ty| if fits { ty } else { Type::Unknown })
    }

    pub(super) fn call_constructor(&mut self, ty: &Type, found: &Found, site: CallSite) {
        // Any type is also made from itself and from what converts to it, and a number from others.
        let program = self.program;
        // Older compilers fill the first field from a list of one, whatever the constructors take.
        let may_be_cast = match *site.arguments {
            [] => self.has_default(ty) && !self.is_rigid(ty),
            [only] if self.is_rigid(ty) => {
                !self.refuses_rigidly(self.body.type_of(only), ty)
                    || self.body.type_of(only).scalar().is_some()
            }
            [only] => {
                program.is_convertible(self.body.type_of(only), ty) != Answer::No
                    || self.has_default(ty)
                    || self.is_list(only)
                    || self.is_list(site.expr)
                    || self.body.type_of(only).scalar().is_some()
                        && found.decls.iter().any(|it| program.takes(it.decl, 1))
                    || program.form(ty) != Some(Form::Struct)
            }
            _ => false,
        };
        let is_known = program.is_plain(ty) && ty.declaration().is_some()
            || program.form(ty) == Some(Form::Struct)
            || self.is_rigid(ty);
        if may_be_cast || !is_known || !program.has_open_fields(ty) && self.is_list(site.expr) {
            self.call_found(found, site);
        } else if self.call_checked(found, site).is_none() && !found.is_partial {
            let given = site.arguments.iter().map(|&it| self.body.type_of(it).clone()).collect();
            self.judge_construction(site.expr, ty, Err(Misfit::Arguments(given)));
        }
    }

    /// Slang makes up a constructor with no arguments where a type conforms to something that may
    /// ask for one, or has its others from an extension.
    fn has_default(&self, ty: &Type) -> bool {
        self.program.supertypes(ty)[1..].iter().any(|it| !self.program.is_interface(it))
            || self
                .program
                .member(ty, "__init", Want::Callable)
                .decls
                .iter()
                .any(|it| self.program.parent(it.decl) != ty.declaration())
            || self.program.restrictions() != Restrictions::Slangc
    }

    fn choose(&self, found: &Found, generics: &[Type], arguments: &[ExprId]) -> Choice {
        let arguments = self.arguments(arguments);
        let candidates = self.program.candidates(found, generics, &arguments);
        self.program.choose(candidates, generics, &arguments)
    }

    /// Takes into account the precisions, which types do not show.
    fn refine(&self, choice: Choice, found: &Found, arguments: &[ExprId]) -> Choice {
        if !self.program.dialect().typing.overloads_by_precision {
            return choice;
        }
        let (program, body) = (self.program, &self.body);
        let is_template = |function: &Instance| !program.decl(function.decl).generics.is_empty();
        let is_rival_template =
            |other: &Instance| is_template(other) && program.takes(other.decl, arguments.len());
        match &choice {
            Choice::Ambiguous { declared, .. }
                if let Some(chosen) = program.choose_by_precision(declared, body, arguments) =>
            {
                Choice::Certain {
                    returns: program.type_of(&chosen),
                    callee: Callee::Declared(chosen),
                }
            }
            // A template may fit better, and whether it does cannot be told from the types.
            Choice::Certain { callee: likeliest @ Callee::Declared(chosen), .. }
                if !is_template(chosen)
                    && found.decls.iter().any(is_rival_template)
                    && program.changes_precision(chosen.decl, body, arguments) =>
            {
                let likeliest = likeliest.clone();
                Choice::Ambiguous { likeliest, declared: Vec::new(), returns: Type::Unknown }
            }
            _ => choice,
        }
    }

    /// Makes the call if exactly one of `found` is meant.
    pub(super) fn call_found(&mut self, found: &Found, site: CallSite) -> Option<Type> {
        let choice = self.choose(found, &[], site.arguments);
        match self.refine(choice, found, site.arguments) {
            Choice::Certain { callee, returns } => {
                let is_hidden = |it: &Instance| !self.program.can_access(self.scope.decl, it.decl);
                if let Callee::Declared(chosen) = &callee
                    && found.decls.iter().all(is_hidden)
                    && !self.is_list(site.expr)
                    && !site.arguments.is_empty()
                {
                    self.fail(
                        &self.program.decl(chosen.decl).name.text,
                        site.span,
                        FailureKind::Inaccessible(chosen.decl),
                    );
                }
                self.record_call(callee, &found.receiver, site);
                Some(returns)
            }
            Choice::Ambiguous { returns, .. } => Some(returns),
            Choice::WrongCount => None,
        }
    }

    /// Records the edge or the use, and what the call writes.
    fn record_call(&mut self, callee: Callee, receiver: &Type, site: CallSite) -> Callee {
        let program = self.program;
        match callee {
            Callee::Declared(function) => {
                let function =
                    self.with_concrete_arguments(program.definition(&function), site.arguments);
                if matches!(program.decl(function.decl).kind, DeclKind::Property { .. }) {
                    self.body.exprs.set_symbol(site.expr, &Symbol::Declared(function.clone()));
                    self.call_accessor(&function, "get", site);
                } else {
                    self.add_call(function.clone(), CallKind::Direct, site);
                }
                for (parameter, &argument) in program.parameters(function.decl).zip(site.arguments)
                {
                    self.pass(argument, program.direction(parameter));
                }
                Callee::Declared(function)
            }
            Callee::Builtin(row, overload) => {
                let used = self.add_use(row, Some(site.expr), site.span);
                used.overload = overload;
                used.arguments = site.arguments.to_vec();
                used.receiver = receiver.clone();
                let mut all_parameters = row.signatures.iter().flat_map(|it| &it.parameters);
                if let Some(overload) = overload {
                    for (parameter, &argument) in overload.parameters.iter().zip(site.arguments) {
                        self.pass(argument, parameter.direction);
                    }
                } else if all_parameters.any(|parameter| parameter.direction != Direction::In) {
                    self.mark_possibly_written(site.arguments);
                }
                callee
            }
        }
    }

    fn pass(&mut self, argument: ExprId, direction: Direction) {
        match direction {
            Direction::In => {}
            Direction::Out => self.write(argument, Access::Write),
            Direction::InOut => self.write(argument, Access::ReadWrite),
        }
    }

    /// Binds each parameter of an interface type to the type that is passed for it.
    fn with_concrete_arguments(&self, mut callee: Instance, arguments: &[ExprId]) -> Instance {
        for (parameter, &argument) in self.program.parameters(callee.decl).zip(arguments) {
            if self.program.dialect().typing.interface_parameters_are_generic
                && self.program.is_interface(&self.program.type_of(&callee.beside(parameter)))
                && let Some(concrete) = self.concrete_type(argument)
            {
                callee.bindings = callee.bindings.with(parameter, concrete);
            }
        }
        callee
    }

    /// The type behind a value that may be seen through an interface.
    pub(super) fn concrete_type(&self, id: ExprId) -> Option<Type> {
        let ty = self.body.type_of(id);
        if !self.program.is_interface(ty) {
            return (!ty.is_open()).then(|| ty.clone());
        }
        if let ExprKind::Cast { value, .. } = self.item[id].kind {
            return self.concrete_type(value);
        }
        let variable = self.body.referent(id)?;
        self.narrowed.get(&variable).or_else(|| self.scope.bindings.get(variable)).cloned()
    }

    fn call_witness(&mut self, requirement: &Instance, path: &Path, site: CallSite) {
        let program = self.program;
        let is_interface =
            |&owner: &_| program.is_interface(&program.type_of(&Instance::from(owner)));
        let Some(interface) = program.parent(requirement.decl).filter(is_interface) else { return };
        let is_existential =
            path.base.is_some_and(|base| program.is_interface(self.body.type_of(base)));
        let only_implementer =
            || <[Type; 1]>::try_from(program.implementers(interface)).ok().map(|[ty]| ty);
        let known = path.base.and_then(|base| self.concrete_type(base));
        let Some(concrete) = known.or_else(|| is_existential.then(only_implementer)?) else {
            return;
        };
        let found = program.member(&concrete, &path.name.text, Want::Callable);
        if let Choice::Certain { callee: Callee::Declared(witness), .. } =
            self.choose(&found, &path.generics, site.arguments)
            && witness != *requirement
        {
            self.add_call(witness, CallKind::Witness, site);
        }
    }

    pub(super) fn call_accessor(&mut self, property: &Instance, name: &str, site: CallSite) {
        let DeclKind::Property { accessors, .. } = &self.program.decl(property.decl).kind else {
            return;
        };
        let accessors = accessors.iter().map(|&accessor| property.decl.beside(accessor));
        let find = |name| accessors.clone().find(|&accessor| self.program.name(accessor) == name);
        if let Some(accessor) = find(name).or_else(|| find("ref")) {
            self.add_call(property.beside(accessor), CallKind::Direct, site);
        }
    }

    pub(super) fn add_call(&mut self, callee: Instance, kind: CallKind, site: CallSite) {
        let CallSite { expr, span, arguments } = site;
        let (arguments, guard) = (arguments.to_vec(), self.guard);
        self.body.calls.push(Call { callee, kind, expr, span, arguments, guard });
    }
}
