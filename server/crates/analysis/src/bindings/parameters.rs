//! What a shader takes from its application, flattened to descriptors.

use stagelight_model::{Buffer, DeclRef, EntryPoint, Length, Packing, Position, Program, Type};
use stagelight_platform::{Api, Restrictions, Role};
use stagelight_syntax::ast::AggregateKind;

use super::{Binding, Contents, Kind, has_sets};
use crate::globals::is_block;

const DEEPEST: usize = 8;
const MOST_DESCRIPTORS: usize = 4_096;

/// A global, a block or a parameter of an entry point.
#[derive(Clone, Default, PartialEq)]
pub struct Parameter {
    /// What may name its slot.
    pub decl: Option<DeclRef>,
    /// In slots that follow each other.
    pub descriptors: Vec<Binding>,
    /// The parameter blocks in it, each in a set of its own.
    pub blocks: Vec<Parameter>,
}

/// The parameters of an entry point that its application gives.
pub fn uniforms(program: &Program, entry: &EntryPoint) -> Vec<DeclRef> {
    let is_uniform = |&at: &DeclRef| {
        program.buffer(at).is_some()
            || entry.interface(program).iter().any(|it| {
                it.root() == at && (it.position == Position::Uniform || it.ty.is_resource())
            })
    };
    program
        .parameters(entry.function)
        .filter(|_| program.dialect().front_end.has_uniform_parameters)
        .filter(is_uniform)
        .collect()
}

pub fn globals(program: &Program) -> Vec<DeclRef> {
    program.decls_where(is_parameter).collect()
}

pub fn flattened(program: &Program, root: DeclRef, api: Api) -> Parameter {
    let flatten = |program: &Program, &(root, api): &_| Flattener { program, api }.parameter(root);
    Parameter::clone(&program.query(flatten, (root, api)))
}

pub fn all(program: &Program, of_entries: &[Vec<DeclRef>], api: Api) -> Vec<Parameter> {
    let (globals, flattener) = (globals(program), Flattener { program, api });
    let mut all: Vec<_> = globals.iter().map(|&root| flattened(program, root, api)).collect();
    if !program.dialect().back_end.interface_is_global {
        let is_loose = |&at: &DeclRef| {
            flattener.is_loose(at) && !program.has_attribute(program.decl(at), Role::PushConstant)
        };
        let is_slang = program.dialect().front_end.restrictions == Restrictions::Slangc;
        let first = globals.iter().position(is_loose).filter(|_| !is_slang).unwrap_or(0);
        let loose: Vec<_> = globals.iter().copied().filter(is_loose).collect();
        all.splice(first..first, flattener.gathered("$Globals", &loose, Kind::UniformBuffer));
    }
    for own in of_entries {
        let loose: Vec<_> = own.iter().copied().filter(|&it| flattener.is_loose(it)).collect();
        all.extend(flattener.gathered(
            "$Parameters",
            &loose,
            if api == Api::Vulkan { Kind::PushConstants } else { Kind::UniformBuffer },
        ));
        all.extend(own.iter().map(|&it| flattener.parameter(it)));
    }
    all
}

fn is_parameter(program: &Program, at: DeclRef) -> bool {
    let decl = program.decl(at);
    let has = |words: &[&str]| words.iter().any(|it| decl.has_modifier(it));
    let is_outermost =
        !decl.is_local && program.parent(at).is_none_or(|it| program.namespace_path(it).is_some());
    let instance = decl.as_aggregate().and_then(|it| {
        if let AggregateKind::Block { instance } = it.kind { instance } else { None }
    });
    let is_candidate = decl.as_variable().is_some()
        || is_block(decl) && instance.is_none() && decl.layout_entry("buffer_reference").is_none();
    let is_given = match program.dialect().back_end.interface_is_global {
        true => has(&["uniform", "buffer"]),
        false => {
            !has(&["static", "groupshared", "in", "out", "extern", "__global"])
                && !program.has_attribute(decl, Role::SpecializationConstant)
        }
    };
    is_outermost && is_candidate && is_given
}

struct Flattener<'a> {
    program: &'a Program,
    api: Api,
}

impl Flattener<'_> {
    fn packing(&self, buffer: &Buffer) -> Option<Packing> {
        match self.api {
            Api::Direct3D => buffer.direct3d,
            Api::OpenGl => buffer.opengl,
            _ => buffer.vulkan,
        }
    }

    fn contents(&self, at: DeclRef, contents: &Type) -> Option<(Contents, Packing)> {
        let program = self.program;
        let block = contents.declaration().filter(|&it| is_block(program.decl(it)));
        let packing = self.packing(&program.buffer(block.unwrap_or(at))?)?;
        Some((Contents::Type(contents.clone()), packing))
    }

    /// Whether it holds numbers outside any buffer.
    fn is_loose(&self, at: DeclRef) -> bool {
        let ty = self.program.type_of(&at.into());
        !ty.innermost().declaration().is_some_and(|it| is_block(self.program.decl(it)))
            && self.program.holds_data(&ty)
    }

    /// The buffer that the compiler makes for loose numbers.
    fn gathered(&self, name: &str, loose: &[DeclRef], kind: Kind) -> Option<Parameter> {
        let &first = loose.first()?;
        let packing = self.program.buffer_around(first).and_then(|it| self.packing(&it));
        let contents = packing.map(|it| (Contents::Variables(loose.to_vec()), it));
        let buffer = Binding { contents, ..descriptor(name, first, first, kind, 'b', Some(1)) };
        Some(Parameter { descriptors: vec![buffer], ..Parameter::default() })
    }

    fn parameter(&self, root: DeclRef) -> Parameter {
        let (program, decl) = (self.program, self.program.decl(root));
        let (mut parameter, ty) =
            (Parameter { decl: Some(root), ..Parameter::default() }, program.type_of(&root.into()));
        let kind = match program.has_attribute(decl, Role::ShaderRecord) {
            true => Some(Kind::ShaderRecord),
            false => program.has_attribute(decl, Role::PushConstant).then_some(Kind::PushConstants),
        };
        match kind.filter(|_| has_sets(self.api)) {
            Some(kind) => {
                let contents = self.contents(root, ty.held().unwrap_or(&ty));
                parameter.descriptors.push(Binding {
                    contents,
                    ..descriptor(&decl.name.text, root, root, kind, 'b', Some(1))
                });
            }
            None => self.add(
                &mut parameter,
                &descriptor(&decl.name.text, root, root, Kind::UniformBuffer, 'b', Some(1)),
                &ty,
                0,
            ),
        }
        parameter
    }

    /// `place` has the name, the declarations and the count so far.
    fn add(&self, parameter: &mut Parameter, place: &Binding, ty: &Type, depth: usize) {
        let program = self.program;
        if depth > DEEPEST
            || parameter.descriptors.len() + parameter.blocks.len() > MOST_DESCRIPTORS
        {
            return;
        }
        match (ty, Kind::of(ty)) {
            (Type::Array(element, length), _) => {
                let count = if let Length::Known(length) = *length {
                    place.count.and_then(|it| it.checked_mul(length))
                } else {
                    None
                };
                self.add(parameter, &Binding { count, ..place.clone() }, element, depth + 1);
            }
            _ if ty.has_role(Role::ParameterBlock) => {
                let mut block = Parameter::default();
                self.add_constants(&mut block, place, ty.held().unwrap_or(&Type::Unknown), depth);
                parameter.blocks.push(block);
            }
            (_, Some(Kind::UniformBuffer)) => {
                self.add_constants(parameter, place, ty.held().unwrap_or(&Type::Unknown), depth)
            }
            (_, Some(kind)) => {
                let contents = ty
                    .held()
                    .filter(|_| ty.has_role(Role::StructuredBuffer))
                    .and_then(|it| self.contents(place.decl, it));
                parameter.descriptors.push(Binding {
                    kind,
                    class: self.class(ty, kind),
                    contents,
                    ..place.clone()
                });
                if ty.has_role(Role::HasCounter) && has_sets(self.api) {
                    parameter.descriptors.push(Binding {
                        name: format!("{}.counter", place.name),
                        kind,
                        class: 'u',
                        ..place.clone()
                    });
                }
            }
            (Type::Declared(block), None)
                if is_block(program.decl(block.decl)) && !program.is_buffer_reference(ty) =>
            {
                let has = |word| program.decl(block.decl).has_modifier(word);
                let (kind, class) = if has("buffer") {
                    (Kind::StorageBuffer, 'u')
                } else if has("tbuffer") {
                    (Kind::StorageBuffer, 't')
                } else {
                    (Kind::UniformBuffer, 'b')
                };
                parameter.descriptors.push(Binding {
                    kind,
                    class,
                    contents: self.contents(place.decl, ty),
                    ..place.clone()
                });
                self.add_fields(parameter, place, ty, depth);
            }
            (Type::Declared(_), None) if !program.is_buffer_reference(ty) => {
                self.add_fields(parameter, place, ty, depth)
            }
            _ => {}
        }
    }

    /// A buffer for the numbers, if there are any, and then the resources.
    fn add_constants(
        &self,
        parameter: &mut Parameter,
        place: &Binding,
        contents: &Type,
        depth: usize,
    ) {
        if self.program.holds_data(contents) || contents.is_open() {
            parameter
                .descriptors
                .push(Binding { contents: self.contents(place.decl, contents), ..place.clone() });
        }
        self.add(parameter, place, contents, depth + 1);
    }

    fn add_fields(&self, parameter: &mut Parameter, place: &Binding, ty: &Type, depth: usize) {
        for (decl, field) in
            self.program.fields(ty).into_iter().filter(|it| it.1.innermost().scalar().is_none())
        {
            let name = format!("{}.{}", place.name, self.program.name(decl));
            self.add(parameter, &Binding { name, decl, ..place.clone() }, &field, depth + 1);
        }
    }

    fn class(&self, ty: &Type, kind: Kind) -> char {
        match kind {
            Kind::Sampler => 's',
            Kind::StorageImage | Kind::StorageTexelBuffer if self.api == Api::OpenGl => 'i',
            Kind::StorageImage | Kind::StorageTexelBuffer => 'u',
            Kind::StorageBuffer if !ty.has_role(Role::ReadOnly) => 'u',
            _ if ty.has_role(Role::Feedback) => 'u',
            _ => 't',
        }
    }
}

fn descriptor(
    name: &str,
    root: DeclRef,
    decl: DeclRef,
    kind: Kind,
    class: char,
    count: Option<u32>,
) -> Binding {
    Binding {
        name: name.into(),
        root,
        decl,
        kind,
        slot: None,
        is_written: false,
        count,
        contents: None,
        class,
    }
}
