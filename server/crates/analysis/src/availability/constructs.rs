//! What asks something of GLSL's `#version` and `#extension` lines, though it names no built-in.

use stagelight_model::{Body, DeclRef, EntryPoint, Length, Program, Scalar, Site, Symbol, Type};
use stagelight_platform::{Api, Requirement, Role, RowKind, Situation, Stage, Switch};
use stagelight_syntax::ast::{BinaryOperator, ExprId, ExprKind};

use super::{Culprit, Reason, Refusal};
use crate::globals::{Global, layout_row};
use crate::glsl::header::{
    Remedy, file_situation, has_driver_extension, least_version, unmet_extensions,
};
use crate::glsl::stages;
use crate::rays::site_of;

/// A construct, and the catalogue's alias for what it needs.
type Demand = (Culprit, &'static str);

pub fn in_entry(program: &Program, entry: &EntryPoint) -> Vec<Refusal> {
    let alias = match entry.stage {
        Stage::Hull | Stage::Domain => "tessellation",
        Stage::Geometry => "geometryShading",
        Stage::Compute => "computing",
        Stage::Mesh | Stage::Amplification => "meshShading",
        _ => return Vec::new(),
    };
    // Under a version that cannot have the stage at all, that is the whole fault.
    let version = file_situation(program).glsl_version;
    let mut ways = entry.stage.requirement(program.language).alternatives().iter();
    if version.is_none() || !ways.any(|way| way.allows_version(version)) {
        return Vec::new();
    }
    hold(program, program.name_site(entry.function), (Culprit::Stage(entry.stage), alias))
}

pub fn in_body(program: &Program, body: &Body) -> Vec<Refusal> {
    if program.glsl_version().is_none() {
        return Vec::new();
    }
    let (owner, mut demands) = (body.owner.decl, Vec::new());
    if is_formatless_image(program, owner) {
        demands.push((program.name_site(owner), (Culprit::FormatlessImage, "formatlessImages")));
    }
    for at in body.locals.iter().map(|local| local.decl).chain([owner]) {
        let mut names = program.decl(at).attributes.iter().map(|attribute| &attribute.name);
        if let Some(name) = names.find(|name| name.text.starts_with("spirv_")) {
            demands
                .push((at.site(name.span), (Culprit::Qualifier(name.text.clone()), "inlineSpirv")));
        }
    }
    let is_varying =
        |at: DeclRef| program.decl(at).has_modifier("in") || program.decl(at).has_modifier("out");
    let own = program.type_of(&owner.into());
    if program.parent(owner).is_none()
        && is_varying(owner)
        && own.scalar().is_some_and(|it| it.bits() == 8)
    {
        demands.extend(narrow_demand(program, &own).map(|it| (program.name_site(owner), it)));
    }
    let locals = body.locals.iter().filter(|it| program.decl(it.decl).as_variable().is_some());
    let of_locals =
        locals.filter_map(|it| Some((narrow_demand(program, &it.ty)?, program.name_site(it.decl))));
    let of_exprs = body
        .exprs()
        .filter_map(|it| Some((demand_of(program, body, it)?, site_of(program, body, it))));
    let mut asked = Vec::new();
    for (demand, site) in of_locals.chain(of_exprs) {
        if !asked.contains(&demand.1) {
            asked.push(demand.1);
            demands.push((site, demand));
        }
    }
    demands.into_iter().flat_map(|(site, demand)| hold(program, site, demand)).collect()
}

/// An extension that is enabled under too old a `#version` brings none of its built-ins. Their
/// first use is refused.
pub fn from_outdated_extensions(program: &Program) -> Vec<Refusal> {
    let (situation, mut refusals) = (file_situation(program), Vec::new());
    for unmet in unmet_extensions(program) {
        let holds_under =
            |version| unmet.needs.holds(&Situation { glsl_version: Some(version), ..situation });
        let Some(enabled) = situation.extensions else { break };
        if unmet.failing.is_disjoint(unmet.legal) || least_version(program, holds_under).is_none() {
            continue;
        }
        let others: Vec<_> =
            enabled.iter().copied().filter(|&name| name != unmet.row.path).collect();
        let without = Situation { extensions: Some(&others), ..situation };
        let depends = |needs: &Requirement| needs.holds(&situation) && !needs.holds(&without);
        let mut uses =
            program.bodies().flat_map(|body| body.uses.iter().map(move |used| (body, used)));
        if let Some((body, used)) =
            uses.find(|(_, used)| used.conditions().flat_map(|it| &it.needs).any(depends))
        {
            let culprit = Culprit::FromExtension { used: used.row, extension: unmet.row };
            refusals.extend(refusals_of(program, body.site(used.span), culprit, unmet.needs));
        }
    }
    refusals
}

fn is_formatless_image(program: &Program, at: DeclRef) -> bool {
    let Some(global) = Global::of(program, at) else { return false };
    let is_format = |name: &str| layout_row(&name.to_ascii_lowercase(), Role::Format).is_some();
    let images = Role::StorageImage | Role::StorageTexelBuffer;
    matches!(global.ty.innermost(), Type::Builtin(row, _) if row.has_any_role(images))
        && global.has("uniform")
        && !global.has("writeonly")
        && !global.decl.layout.iter().any(|entry| is_format(&entry.name.text))
}

fn demand_of(program: &Program, body: &Body, expr: ExprId) -> Option<Demand> {
    use BinaryOperator::{Add, Comma, Subtract};
    let item = program.item(body.item());
    let is_reference = |operand| {
        let block = body.type_of(operand).declaration();
        block.is_some_and(|block| stages::is_reference(program.decl(block)))
            && !body.is_type(operand)
    };
    Some(match &item[expr].kind {
        ExprKind::Opaque(_) if item.slice(item[expr].span).starts_with("spirv_type") => {
            (Culprit::Qualifier("spirv_type".into()), "inlineSpirv")
        }
        ExprKind::Float { suffix, .. } if suffix == "hf" => {
            (Culprit::Literal { bits: 16 }, "halfArithmetic")
        }
        ExprKind::Integer { suffix, .. } if suffix.ends_with('s') => {
            (Culprit::Literal { bits: 16 }, "shortArithmetic")
        }
        ExprKind::Integer { suffix, .. } if suffix.ends_with('l') => {
            (Culprit::Literal { bits: 64 }, "longArithmetic")
        }
        ExprKind::Binary { operator: Add | Subtract, left: base, .. }
        | ExprKind::Index { base, .. }
            if is_reference(*base) =>
        {
            (Culprit::ReferenceArithmetic, "referenceArithmetic")
        }
        ExprKind::Unary { operand, .. } if is_reference(*operand) => {
            (Culprit::ReferenceArithmetic, "referenceArithmetic")
        }
        ExprKind::Call { callee, arguments }
            if let [only] = arguments[..]
                && body.is_type(*callee)
                && [only, expr].iter().any(|&it| is_reference(it))
                && [only, expr].iter().any(|&it| matches!(body.type_of(it), Type::Vector(..))) =>
        {
            (Culprit::ReferenceArithmetic, "referencesAsVectors")
        }
        ExprKind::Call { callee, arguments } if matches!(body.symbol(*callee), Some(Symbol::Builtin(row)) if row.kind == RowKind::Function) => {
            arguments.iter().find_map(|&it| narrow_demand(program, body.type_of(it)))?
        }
        ExprKind::Call { callee, .. }
            if body.is_type(*callee)
                && body.type_of(expr).scalar().is_none()
                && !is_reference(expr) =>
        {
            narrow_demand(program, body.type_of(expr))?
        }
        ExprKind::Index { base, .. }
            if matches!(body.type_of(*base), Type::Vector(..)) && !body.is_type(*base) =>
        {
            narrow_demand(program, body.type_of(*base))?
        }
        ExprKind::Unary { operand, .. } => narrow_demand(program, body.type_of(*operand))?,
        ExprKind::Assign { operator, target, .. }
            if operator.is_some() || body.type_of(*target).scalar().is_none() =>
        {
            narrow_demand(program, body.type_of(*target))?
        }
        ExprKind::Index { base, indices } => {
            let index = body.referent(*indices.first()?)?;
            let varies = is_runtime_array(program, body, *base)
                && !program.decl(index).has_modifier("const");
            varies.then_some((Culprit::RuntimeArray, "runtimeArrays"))?
        }
        ExprKind::Binary { operator, left, right } if *operator != Comma => {
            [*left, *right].into_iter().find_map(|it| narrow_demand(program, body.type_of(it)))?
        }
        ExprKind::Member { base, name, .. }
            if name.text.len() > 1
                && name.text != "length"
                && matches!(body.type_of(*base), Type::Vector(..)) =>
        {
            narrow_demand(program, body.type_of(*base))?
        }
        _ => return None,
    })
}

/// To do more with a number of 8 or 16 bits than to store it.
fn narrow_demand(program: &Program, ty: &Type) -> Option<Demand> {
    let is_whole = matches!(ty, Type::Array(..) | Type::Declared(_));
    if !is_whole && ty.scalar()?.bits() > 16 {
        return None;
    }
    // Without even a storage extension, the type itself is refused.
    let is_stored = |bits: &str| {
        file_situation(program)
            .extensions
            .is_some_and(|all| all.iter().any(|it| it.ends_with(bits)))
    };
    let ways = [
        ("16bit_storage", &[Scalar::F16][..], "halfArithmetic"),
        ("16bit_storage", &[Scalar::I16, Scalar::U16], "shortArithmetic"),
        ("8bit_storage", &[Scalar::I8, Scalar::U8], "byteArithmetic"),
    ];
    let holds = |scalars: &[Scalar]| {
        program.holds(ty, |it| it.scalar().is_some_and(|it| scalars.contains(&it)))
    };
    ways.into_iter()
        .find(|it| is_stored(it.0) && holds(it.1))
        .map(|it| (Culprit::NarrowArithmetic, it.2))
}

/// An array of resources that no declaration gives a size.
fn is_runtime_array(program: &Program, body: &Body, expr: ExprId) -> bool {
    let (Type::Array(_, Length::Unsized), Some(array)) = (body.type_of(expr), body.referent(expr))
    else {
        return false;
    };
    let decl = program.decl(array);
    (decl.has_modifier("uniform") || decl.has_modifier("buffer"))
        && program.parent(array).is_none()
        && program.globals_named(&decl.name.text).count() <= 1
}

fn hold(program: &Program, site: Site, (culprit, alias): Demand) -> Vec<Refusal> {
    let needs =
        program.catalogue.find(RowKind::Alias, alias).and_then(|row| row.conditions.needs.as_ref());
    refusals_of(program, site, culprit, needs.expect("the catalogue has the alias"))
}

/// One for each target on which the file's first lines fall short of `needs`.
fn refusals_of(
    program: &Program,
    site: Site,
    culprit: Culprit,
    needs: &Requirement,
) -> Vec<Refusal> {
    let situation = file_situation(program);
    let failing =
        (program.targets() & needs.targets_in(situation.stage)) - needs.targets_meeting(&situation);
    let refusal = |target| {
        let reason = header_reason(program, needs, &Situation { target, ..situation })?;
        Some(Refusal::new(site, culprit.clone(), reason, target.into()))
    };
    failing.iter().filter_map(refusal).collect()
}

/// Why a requirement that fits the target and the stage fails on the version or an extension.
pub fn header_reason(
    program: &Program,
    needs: &Requirement,
    situation: &Situation,
) -> Option<Reason> {
    if situation.target.api() == Api::OpenGl && has_driver_extension(program) {
        return None;
    }
    let (mut remedies, mut is_in_compatibility) = (Vec::new(), false);
    for alternative in needs.alternatives() {
        if alternative.targets.contains(situation.target)
            && alternative.allows_stage(situation.stage)
        {
            is_in_compatibility |= alternative.switches.contains(Switch::CompatibilityProfile);
            let remedy = Remedy::of(program, alternative, situation);
            remedies.extend(remedy.filter(|remedy| !remedies.contains(remedy)));
        }
    }
    if remedies.is_empty() {
        let version = program.glsl_version()?;
        let is_removed = is_in_compatibility && !version.is_es();
        return Some(if is_removed { Reason::Removed } else { Reason::NotIn(version) });
    }
    let takes_extension = |remedy: &Remedy| !remedy.extensions.is_empty();
    remedies.sort_by_key(|it| (it.is_doubtful(), it.version.is_some() && takes_extension(it)));
    let is_extension_enough = remedies.iter().any(|it| it.version.is_none() && !it.is_doubtful());
    if is_extension_enough || remedies.iter().all(takes_extension) {
        Some(Reason::Extension(remedies))
    } else {
        Some(Reason::Version(remedies))
    }
}
