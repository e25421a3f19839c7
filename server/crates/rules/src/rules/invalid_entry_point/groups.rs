//! The size of a group of threads, against what its code and its attributes need.

use super::number;
use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    let decl = program.decl(function);
    if let Some(attribute) = decl.attribute("WaveSize") {
        let sizes: Vec<_> =
            (0..3).map_while(|index| number(program, function, "WaveSize", index)).collect();
        let is_ordered = match sizes[..] {
            [least, most] => least < most,
            [least, most, preferred] => least < most && (least..=most).contains(&preferred),
            _ => true,
        };
        if !is_ordered || sizes.iter().any(|it| !(4..=128).contains(it) || it.count_ones() != 1) {
            let message =
                "a wave has 4, 8, 16, 32, 64 or 128 lanes, and a preferred size lies in its range";
            context.report(function.site(attribute.span), message);
        }
    }
    let Some(attribute) =
        decl.attribute("numthreads").filter(|_| Stage::GROUPED.contains(entry.stage))
    else {
        return;
    };
    let size = |index| {
        if index < attribute.arguments.len() {
            number(program, function, "numthreads", index)
        } else {
            Some(1)
        }
    };
    let [Some(x), Some(y), Some(z)] = [0, 1, 2].map(size) else { return };
    if x.min(y).min(z) < 1 {
        context.report(
            function.site(attribute.span),
            "a group needs at least one thread along each axis",
        );
        return;
    }
    let (has_quads, has_rows) =
        (x % 2 == 0 && y % 2 == 0, x.wrapping_mul(y).wrapping_mul(z) % 4 == 0);
    let asked = [("DerivativeGroupQuad", has_quads), ("DerivativeGroupLinear", has_rows)];
    if let Some((name, _)) =
        asked.iter().find(|(name, fits)| !fits && decl.attribute(name).is_some())
    {
        context
            .report(
                function.site(attribute.span),
                format!("a group of {x}×{y}×{z} does not split as `[{name}]` asks"),
            )
            .related(function, "in this entry point");
        return;
    }
    let (fits, targets) = match program.dialect().front_end.checks_attributes {
        true => (has_quads || has_rows && y == 1 && z == 1, !Target::FXC),
        false if entry.stage != Stage::Compute => return,
        false if decl.attribute("DerivativeGroupLinear").is_some() => {
            (has_rows, Api::Vulkan.targets())
        }
        false => (has_quads, Api::Vulkan.targets()),
    };
    let roles = match program.restrictions() {
        Restrictions::Slangc => Role::Derivative | Role::ImplicitLevel,
        _ => Role::Derivative.into(),
    };
    let reach = entry.reach(program);
    if let Some(first) = reach.uses_where(|it| !fits && it.row.has_any_role(roles)).next() {
        let message = format!(
            "`{}` needs quads of threads, and a group of {x}×{y}×{z} has none on {TARGETS}",
            first.used.row.name()
        );
        let details = context.report(function.site(attribute.span), message).in_entry(entry);
        details
            .on(targets & first.targets & (Api::Vulkan.targets() | Target::Sm66.and_later()))
            .related(first.site(), "used here")
            .chain(reach.chain(first.index));
    }
}
