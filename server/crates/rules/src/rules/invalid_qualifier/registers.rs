//! `register(…)` and `packoffset(…)`.

use stagelight_analysis::names::closest;
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, Attribute, Decl};

use crate::prelude::*;
use crate::wording::did_you_mean;

pub fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    let annotations = decl
        .as_variable()
        .map(|it| &it.annotations[..])
        .or(decl.as_aggregate().map(|it| &it.annotations[..]))
        .unwrap_or_default();
    if let Some(semantic) = decl.as_variable().and_then(|it| it.semantic.as_ref())
        && matches!(&*semantic.text, "register" | "packoffset")
    {
        context.report(
            at.site(semantic.span),
            format!("`{}` needs a register in parentheses", semantic.text),
        );
    }
    for (index, annotation) in annotations.iter().enumerate() {
        let item = program.item(at.item);
        let words = |it: &Attribute| {
            Vec::from_iter(it.arguments.iter().map(|&word| item.slice(item[word].span)))
        };
        let own = words(annotation);
        let conflicts = |other: &Attribute| {
            other.name.text == "register"
                && matches!((&own[..], &words(other)[..]), ([one], [other]) if one != other && one.get(..1) == other.get(..1))
        };
        let message = match annotation.name.text.as_str() {
            _ if !item.errors.is_empty() => None,
            "register" | "packoffset" if own.is_empty() => {
                Some(format!("`{}` needs a register in its parentheses", annotation.name.text))
            }
            "register" if own.len() > 1 && own[1].parse::<u32>().is_ok() => {
                Some("a space is written as in `space1`".into())
            }
            "register"
                if program.restrictions() == Restrictions::Dxc
                    && annotations[..index].iter().any(conflicts) =>
            {
                Some(format!("`{}` has another register already", decl.name.text))
            }
            "register" => of_register(program, at, &own),
            "packoffset" if program.restrictions() != Restrictions::Unlisted => {
                of_packing(decl, &own)
            }
            word => closest(word, ["register", "packoffset"])
                .filter(|it| !it.eq_ignore_ascii_case(word))
                .map(|meant| format!("there is no `{word}`{}", did_you_mean(Some(meant)))),
        };
        if let Some(message) = message {
            context.report(at.site(annotation.span), message);
        }
    }
}

/// A profile may come first, and a space last.
fn of_register(program: &Program, at: DeclRef, words: &[&str]) -> Option<String> {
    let (decl, is_dxc) = (program.decl(at), program.restrictions() == Restrictions::Dxc);
    let space = words.last()?.strip_prefix("space");
    let slot = words.iter().rfind(|it| !it.starts_with("space"))?;
    let class = slot.chars().next()?.to_ascii_lowercase();
    let is_class = "bcistu".contains(class);
    let is_slot = is_class && slot.chars().skip(1).take(1).all(|it| it.is_ascii_digit());
    let is_profile = words.len() == 2 && space.is_some() && !is_slot;
    let is_judged = is_dxc && !is_profile
        || program.restrictions() == Restrictions::Slangc
            && words.len() == 1
            && program.parent(at).is_none();
    // A word that is longer or in capitals may be a macro of the build.
    let is_misspelled = !is_slot && slot.len() == 2 && slot.chars().all(char::is_lowercase)
        || is_slot && slot.ends_with(char::is_lowercase) && slot.len() > 2;
    let is_number = || program.type_of(&at.into()).innermost().scalar().is_some();
    Some(if is_judged && (!is_class || is_misspelled) {
        format!("`{slot}` is no register or space")
    } else if is_dxc && space.is_some_and(|it| it.parse::<u32>().is_err() && it.len() < 3) {
        "a space needs its number, as in `space1`".into()
    } else if is_dxc
        && matches!(words, [first, _] if is_numbered(first))
        && space.is_none()
        && is_slot
    {
        "a space follows the register, as in `space1`".into()
    } else if is_dxc && words.len() > 1 && words[0].starts_with("space") {
        "the space comes after the register".into()
    } else if is_dxc && decl.is_cbuffer_or_tbuffer() && is_slot && words[0] != *slot {
        "a buffer's register cannot be for one profile".into()
    } else if is_dxc && class == 'c' && space.is_some_and(|it| it != "0") && is_number() {
        "a global constant is in `$Globals`, and has no space of its own".into()
    } else if is_dxc && is_slot && "tu".contains(class) && is_number() {
        format!("`{}` is no resource, so it cannot have `{slot}`", decl.name.text)
    } else {
        let legal =
            register_classes(program, at, decl).filter(|it| is_slot && !it.contains(class))?;
        format!("`{}` needs a `{}` register, not `{slot}`", decl.name.text, &legal[..1])
    })
}

fn of_packing(decl: &Decl, words: &[&str]) -> Option<String> {
    let (register, component) = words.first()?.split_once('.').unwrap_or((words[0], "x"));
    let (class, number) = register.split_at_checked(1)?;
    Some(if decl.as_aggregate().is_some() {
        "`packoffset` belongs on a member, and not on its buffer".into()
    } else if number.parse::<u32>().is_ok()
        && (!class.eq_ignore_ascii_case("c")
            || component.len() != 1
            || !"xyzwrgba".contains(component))
    {
        "`packoffset` takes a `c` register and a component, as in `c1.y`".into()
    } else {
        return None;
    })
}

/// The usual one first.
fn register_classes(program: &Program, at: DeclRef, decl: &Decl) -> Option<&'static str> {
    if let Some(AggregateKind::Block { .. }) = decl.as_aggregate().map(|it| it.kind) {
        return Some(if decl.has_modifier("tbuffer") { "t" } else { "b" });
    }
    let ty = program.type_of(&at.into());
    let Type::Builtin(row, _) = ty.innermost() else { return None };
    let is_writable = row.has_any_role(Role::StorageImage | Role::StorageTexelBuffer);
    // DXC still takes the registers of Direct3D 9 for textures.
    let for_texture = if program.dialect().modules.has_modules { "t" } else { "tsc" };
    Some(match () {
        () if program.direction(at) != Direction::In || row.has_role(Role::ParameterBlock) => {
            return None;
        }
        () if row.has_role(Role::ConstantBuffer) => "b",
        () if row.has_role(Role::Feedback) => "u",
        () if row.has_role(Role::ReadOnly) && row.has_role(Role::SampledImage) => for_texture,
        () if row.has_role(Role::ReadOnly) => for_texture,
        () if row.has_role(Role::Sampler) && program.dialect().modules.has_modules => "s",
        () if row.has_role(Role::Sampler) && program.restrictions() == Restrictions::Dxc => "st",
        () if is_writable && !row.path.contains("Sampler")
            || row.has_any_role(Role::StructuredBuffer | Role::ByteAddressBuffer) =>
        {
            "u"
        }
        () => return None,
    })
}

fn is_numbered(word: &str) -> bool {
    word.get(1..).is_some_and(|it| it.parse::<u32>().is_ok())
}
