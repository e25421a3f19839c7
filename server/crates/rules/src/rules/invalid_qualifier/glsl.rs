use stagelight_analysis::glsl::declared::*;
use stagelight_model::Scalar;

use crate::prelude::*;

const COHERENCES: [&str; 6] = [
    "coherent",
    "devicecoherent",
    "queuefamilycoherent",
    "workgroupcoherent",
    "subgroupcoherent",
    "shadercallcoherent",
];

pub fn check(context: &mut Context, at: DeclRef) {
    let Some(it) = Declared::of(context.program, at) else { return };
    let finds: [fn(&Declared) -> Option<&'static str>; 7] =
        [repetition, order, position, resource, extension_number, varying, builtin];
    if let Some(predicate) = finds.iter().find_map(|find| find(&it)) {
        match it.decl.name.text.as_str() {
            "" => context.report(at.site(it.decl.span), format!("this {predicate}")),
            name => context.report(at, format!("`{name}` {predicate}")),
        };
    }
}

fn repetition(it: &Declared) -> Option<&'static str> {
    let words = || it.decl.modifiers.iter().map(|word| word.text.as_str());
    let storages: Vec<_> = words().filter(|word| is_storage(word)).collect();
    let is_pair = matches!(
        storages[..],
        ["in", "out"]
            | ["out", "in"]
            | ["const", "in"]
            | ["in", "const"]
            | ["varying", "in" | "out"]
    );
    Some(match () {
        () if storages.len() > 1 && !is_pair => "has more than one storage qualifier",
        () if it.count(&INTERPOLATIONS) > 1 => "has more than one interpolation qualifier",
        () if it.count(&AUXILIARIES) > 1 => "has more than one of `centroid`, `sample` and `patch`",
        () if it.count(&PRECISIONS) > 1
            && Since(420, 310, &["GL_ARB_shading_language_420pack"]).is_lacking(it.program) =>
        {
            "has more than one precision"
        }
        () if it.count(&COHERENCES) > 1 => "has more than one kind of coherence",
        () if words().any(|word| it.count(&[word]) > 1) => "has a qualifier twice",
        () => return None,
    })
}

fn order(it: &Declared) -> Option<&'static str> {
    let rank = |word: &str| match word {
        "precise" => Some(0),
        "invariant" => Some(1),
        _ if INTERPOLATIONS.contains(&word) => Some(2),
        _ if AUXILIARIES.contains(&word) => Some(3),
        "const" => Some(4),
        _ if is_storage(word) => Some(5),
        _ => PRECISIONS.contains(&word).then_some(6),
    };
    let is_in_order = it.decl.modifiers.iter().filter_map(|word| rank(&word.text)).is_sorted();
    (!is_in_order && Since(420, 310, &["GL_ARB_shading_language_420pack"]).is_lacking(it.program))
        .then_some("needs its qualifiers in this version's order: invariance, interpolation, storage, precision")
}

fn position(it: &Declared) -> Option<&'static str> {
    use Position::*;
    let is_interpolated = it.has_any(&INTERPOLATIONS) || it.has_any(&AUXILIARIES);
    let own_storage =
        it.decl.modifiers.iter().map(|word| word.text.as_str()).find(|word| is_storage(word));
    let is_descriptor = it.has_layout("descriptor_heap")
        || it.has_layout("buffer_type")
        || it.has_layout("buffer_reference");
    let has_own_precision =
        it.ty.innermost().scalar().is_none_or(|it| it != Scalar::Bool && it.bits() == 32)
            && !it.is_struct();
    Some(match it.position {
        Global if it.storage == "inout" || it.has("in") && it.has("out") => {
            "cannot be `inout` outside a function"
        }
        Global if it.storage == "buffer" && !is_descriptor && !it.is_reference() => {
            "cannot be a `buffer` unless it is a block"
        }
        Global if it.has("taskNV") => "cannot be `taskNV` unless it is a block",
        Block if matches!(it.storage, "" | "const") => {
            "is a block, so it must be `uniform`, `buffer`, `in` or `out`"
        }
        Block
            if it.has_any(&INTERPOLATIONS) || it.has_any(&["centroid", "sample", "invariant"]) =>
        {
            "is a block, so only its members may say how they are interpolated"
        }
        Member
            if own_storage.is_some_and(|own| own != it.storage && own != "varying")
                && !is_descriptor =>
        {
            "is stored as its block is, and cannot say otherwise"
        }
        Member if is_interpolated && matches!(it.storage, "uniform" | "buffer") => {
            "is in a buffer, and so is not interpolated"
        }
        Field
            if (is_interpolated
                || own_storage.is_some()
                || it.has_any(&MEMORY)
                || it.has("invariant"))
                && !is_descriptor =>
        {
            "is a struct's field, and may have no qualifier but a precision"
        }
        Global if it.has("nonuniformEXT") && !matches!(it.storage, "" | "in") => {
            "cannot be `nonuniformEXT`; put that on the subscript"
        }
        Block if it.storage.starts_with("taskPayload") => "cannot be a block; declare a struct",
        Global | Parameter
            if it.ty.innermost().has_role(Role::Counter) && it.has_any(&["mediump", "lowp"]) =>
        {
            "is a counter, which is always `highp`"
        }
        Member | Field if it.has("nonuniformEXT") => "is a member, and cannot be `nonuniformEXT`",
        Parameter
            if is_interpolated
                || it.has("invariant")
                || !matches!(it.storage, "" | "const" | "in" | "out" | "inout") =>
        {
            "is a parameter, and cannot have a global's qualifiers"
        }
        Member if it.has("patch") => "is a member, so only its block can be `patch`",
        Global | Local | Member | Field
            if it.has("spirv_by_reference") || it.has("spirv_literal") =>
        {
            "is no parameter, so it cannot say how SPIR-V takes it"
        }
        Parameter
            if it.has("spirv_literal")
                && it
                    .program
                    .decl(it.program.parent(it.at)?)
                    .attribute("spirv_instruction")
                    .is_none() =>
        {
            "can be a `spirv_literal` only in a `spirv_instruction`"
        }
        Global if it.storage.starts_with("tileImage") && !it.has_layout("location") => {
            "needs `layout(location = …)`"
        }
        Global | Member | Field if is_query_misplaced(it) => {
            "is a ray query or a hit object, so it must be a plain variable"
        }

        Local if !matches!(it.storage, "" | "const") || is_interpolated || it.has("invariant") => {
            "is a local, and can only be `const` or plain"
        }
        Function
            if !it.storage.is_empty()
                && (it.storage != "const" || it.program.settings().is_described()) =>
        {
            "is a function, whose result may have only a precision"
        }
        Function if it.has("invariant") || it.has_any(&MEMORY) => {
            "is a function, whose result may have only a precision"
        }
        Block
            if it.is(Stage::Mesh, "in") && !it.has("taskNV")
                || it.is(Stage::Vertex, "in") && it.is_builtin() =>
        {
            "cannot be an input block in this stage"
        }
        Parameter
            if (it.has("out") || it.has("inout"))
                && it.ty.has_role(Role::Unassignable)
                && !it.ty.has_role(Role::Counter) =>
        {
            "is passed by reference as it is, and cannot be an output"
        }
        Defaults
            if is_interpolated
                || it.has("invariant")
                || it.has_any(&MEMORY)
                || it.has_any(&PRECISIONS) =>
        {
            "has no type, so it may only set layouts"
        }
        Global | Member
            if it.has("invariant")
                && it.storage != "out"
                && (it.storage != "in"
                    || !Since(420, 300, &[]).is_lacking(it.program)
                        && it.program.glsl_version().is_some()
                        && !it.has("varying")) =>
        {
            "cannot be `invariant` unless it is an output"
        }
        Global | Local | Parameter | Member | Field
            if it.has_any(&PRECISIONS)
                && !has_own_precision
                && (is_es(it.program) || !it.program.has_target_in(Api::OpenGl.targets())) =>
        {
            "has a type that takes no precision"
        }
        Global
            if it.has_any(&MEMORY)
                && it.ty.innermost().scalar().is_some()
                && it.storage != "shared" =>
        {
            "cannot have a memory qualifier; only images and buffers do"
        }
        _ => return None,
    })
}

fn is_query_misplaced(it: &Declared) -> bool {
    it.ty.innermost().has_role(Role::Unassignable)
        && !it.ty.innermost().has_role(Role::Counter)
        && !it.ty.is_resource()
        && (it.is_varying() || it.position == Position::Member)
}

fn resource(it: &Declared) -> Option<&'static str> {
    use Position::*;
    let may_hold = matches!(it.position, Global | Local | Member | Parameter)
        && it.ty.innermost().scalar().is_none();
    if !may_hold
        || it.storage.ends_with("heap")
        || !it.holds(|ty| ty.is_resource() || ty.has_role(Role::Counter))
        || it.program.has_bindless_handles()
    {
        return None;
    }
    let is_in_heap = it.program.may_enable("GL_EXT_descriptor_heap");
    Some(match it.position {
        Global | Local if it.storage != "uniform" && !is_in_heap => {
            "holds a resource, so it must be a `uniform` or a parameter"
        }
        Member if !is_in_heap => "holds a resource, which cannot be in a block",
        Parameter if it.has("out") || it.has("inout") => {
            "holds a resource, which cannot be an output"
        }
        _ => return None,
    })
}

fn extension_number(it: &Declared) -> Option<&'static str> {
    let holds = |role| it.holds(|ty| ty.has_role(role));
    let is_placed = !matches!(it.storage, "" | "const") && it.position != Position::Parameter;
    if !is_placed || it.position == Position::Block || !holds(Role::ExtensionNumber) {
        return None;
    }
    let is_matrix = |ty: &Type| matches!(ty, Type::Builtin(row, _) if row.conditions.words("takes").any(|it| it == "rows"));
    Some(match it.position {
        _ if it.is_varying() && holds(Role::NotVarying) => {
            "holds a float too small to pass between stages"
        }
        Position::Member if holds(Role::SubByte) => {
            "holds less than a byte, which cannot be in a block"
        }
        Position::Member if holds(Role::Cooperative) && !it.storage.ends_with("heap") => {
            "holds a cooperative type, which cannot be in a block"
        }
        Position::Global if holds(Role::SubByte) => {
            "holds less than a byte, so it must be a plain variable"
        }
        _ if it.storage == "shared" && it.holds(is_matrix) => {
            "holds a cooperative matrix, which cannot be `shared`"
        }
        _ => return None,
    })
}

fn varying(it: &Declared) -> Option<&'static str> {
    if !it.is_varying() || it.is_builtin() {
        return None;
    }
    let (is_attribute, is_target) = (it.is(Stage::Vertex, "in"), it.is(Stage::Fragment, "out"));
    let is_between = it.is(Stage::Vertex, "out") || it.is(Stage::Fragment, "in");
    let is_array = matches!(it.ty, Type::Array(..));
    let is_nested = || {
        let fields = it.program.field_types(it.ty.innermost());
        is_array
            && !it.is_arrayed()
            && (it.is_struct() || matches!(it.ty.element(), Some(Type::Array(..))))
            || it.is_struct()
                && fields.iter().any(|ty| matches!(ty, Type::Array(..) | Type::Declared(_)))
    };
    let is_whole = it.position == Position::Global;
    Some(match () {
        () if it.position != Position::Block
            && it.holds(|ty| ty.scalar() == Some(Scalar::Bool)) =>
        {
            "cannot hold a `bool` between stages"
        }
        () if is_whole && it.is_reference() => "cannot be a buffer reference between stages",
        () if is_es(it.program)
            && it.position == Position::Block
            && matches!(it.ty.element(), Some(Type::Array(..)))
            && !it.is_arrayed() =>
        {
            "cannot be an array of arrays in GLSL ES"
        }
        () if it.has("patch") && it.has_any(&INTERPOLATIONS) => {
            "belongs to a whole patch, and so is not interpolated"
        }
        () if it.is_arrayed()
            && !is_array
            && it.ty != Type::Unknown
            && !it.has_layout("passthrough") =>
        {
            "must be an array, with an element for each vertex"
        }
        () if is_whole && (is_attribute || is_target) && it.is_struct() => {
            "cannot be a struct on this side of this stage"
        }
        () if is_whole && (is_attribute || is_target) && it.has_any(&["centroid", "sample"]) => {
            "is not interpolated, so it cannot say how"
        }
        () if is_target && matches!(it.ty.innermost(), Type::Matrix(..)) => {
            "cannot be a matrix; a render target takes a vector"
        }
        () if is_target && it.ty.innermost().scalar().is_some_and(|it| it.bits() == 64) => {
            "cannot have 64 bits in a render target"
        }
        () if is_es(it.program) && is_attribute && is_array => "cannot be an array in GLSL ES",
        () if is_es(it.program) && is_whole && (is_between || is_target) && is_nested() => {
            "cannot nest arrays and structs in GLSL ES"
        }
        () => return None,
    })
}

/// Some built-ins may be declared again, to add a qualifier or a length.
fn builtin(it: &Declared) -> Option<&'static str> {
    let (program, name) = (it.program, it.decl.name.text.as_str());
    if program.may_enable("GL_EXT_spirv_intrinsics")
        || program.settings().preprocessor.host.is_some()
    {
        return None;
    } else if name.contains("__") && program.glsl_version().is_some_and(|it| it.number == 100) {
        return Some("has two underscores together, which GLSL ES 1.00 reserves");
    } else if !name.starts_with("gl_")
        || matches!(it.position, Position::Field | Position::Function)
    {
        return None;
    } else if it.position == Position::Member {
        let is_own_block =
            program.parent(it.at).is_some_and(|it| !program.name(it).starts_with("gl_"));
        return (is_own_block && matches!(it.storage, "uniform" | "buffer"))
            .then_some("starts with `gl_`, which is reserved");
    }
    let row = program.catalogue.named(name).next();
    let is_redeclaration =
        matches!(it.position, Position::Global | Position::Block) && row.is_some();
    let own_type = row.map(|row| program.type_of_row(row, &Type::Unknown)).unwrap_or_default();
    let is_retyped =
        own_type.innermost().scalar().is_some() && own_type.innermost() != it.ty.innermost();
    Some(match () {
        () if !is_redeclaration => "starts with `gl_`, which is reserved",
        () if it.position == Position::Block => return None,
        () if is_retyped && it.ty.is_settled() => "is built in, with another type",
        () if matches!(it.ty, Type::Array(..)) != matches!(own_type, Type::Array(..))
            && own_type.is_settled()
            && !it.is_arrayed() =>
        {
            "is built in, with another type"
        }
        () if it.storage.is_empty()
            && !it.has("invariant")
            && !matches!(it.ty, Type::Array(..)) =>
        {
            "is built in, and keeps its storage qualifier"
        }
        () if program.glsl_version().is_some_and(|it| it.is_es() && it.number < 310)
            && name == "gl_FragCoord" =>
        {
            "cannot be declared again in this version"
        }
        () if row.is_some_and(|row| !row.has_role(Role::Redeclarable))
            && !program.may_enable("GL_ARB_separate_shader_objects")
            && !program.may_enable("GL_EXT_separate_shader_objects") =>
        {
            "is built in, and cannot be declared again"
        }
        () => return None,
    })
}
