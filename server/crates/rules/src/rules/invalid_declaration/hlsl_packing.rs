//! Constants that are placed by hand: with `packoffset`, or with `register(c…)` in `$Globals`.

use std::ops::Range;

use stagelight_model::Length;

use super::variables::Subject;
use crate::prelude::*;

impl Subject<'_> {
    pub fn of_packing(&self) -> Option<&'static str> {
        let own = self.components(self.at, "packoffset")?;
        let earlier =
            self.program.children(self.program.parent(self.at)?).take_while(|&it| it != self.at);
        let is_whole = !matches!(self.ty, Type::Scalar(_) | Type::Vector(..));
        if is_whole && own.start % 4 != 0 && !matches!(self.ty, Type::Matrix(..)) {
            return Some("must start at a register's first component");
        } else if !is_whole && own.start / 4 != (own.end - 1) / 4 {
            return Some("does not fit into the rest of its register");
        }
        // DXC lets two start at one place.
        let earlier = earlier
            .filter(|&it| self.components(it, "packoffset").is_none_or(|it| it.start != own.start));
        self.overlaps(&own, earlier, "packoffset").then_some("overlaps an earlier member")
    }

    /// Vulkan has no two members at one offset.
    pub fn of_shared_offset(&self) -> Option<&'static str> {
        let own = self.components(self.at, "packoffset")?;
        let earlier =
            self.program.children(self.program.parent(self.at)?).take_while(|&it| it != self.at);
        self.overlaps(&own, earlier, "packoffset").then_some("overlaps an earlier member")
    }

    /// Direct3D lets them share.
    pub fn of_constant_register(&self) -> Option<&'static str> {
        let (program, own) = (self.program, self.components(self.at, "register")?);
        let placed = program.decls_where(|program, at| {
            program.parent(at).is_none()
                && program.decl(at).as_variable().is_some_and(|it| !it.annotations.is_empty())
        });
        self.overlaps(&own, placed.take_while(|&it| it != self.at), "register")
            .then_some("overlaps an earlier constant's register")
    }

    fn overlaps(
        &self,
        own: &Range<u32>,
        others: impl Iterator<Item = DeclRef>,
        keyword: &str,
    ) -> bool {
        others
            .filter_map(|it| self.components(it, keyword))
            .any(|it| it.start < own.end && own.start < it.end)
    }

    /// Those that it surely covers.
    fn components(&self, at: DeclRef, keyword: &str) -> Option<Range<u32>> {
        let (program, item) = (self.program, self.program.item(at.item));
        let packing = program
            .decl(at)
            .as_variable()?
            .annotations
            .iter()
            .rfind(|it| it.name.text == keyword)?;
        let written =
            item.slice(item[*packing.arguments.first()?].span).strip_prefix(['c', 'C'])?;
        let (register, component) = written.split_once('.').unwrap_or((written, "x"));
        let start = register.parse::<u32>().ok()?.checked_mul(4)? + "xyzw".find(component)? as u32;
        let size = least_size(program, &program.type_of(&at.into()))?;
        Some(start..start.checked_add(size)?)
    }
}

/// In components, whichever way a matrix lies.
fn least_size(program: &Program, ty: &Type) -> Option<u32> {
    match *ty {
        Type::Scalar(it) | Type::Vector(it, _) if it.bits() == 32 => ty.components(),
        Type::Matrix(it, rows, columns) if it.bits() == 32 => {
            Some(4 * u32::from(rows.min(columns) - 1) + u32::from(rows.max(columns)))
        }
        Type::Array(ref element, Length::Known(length)) => {
            let last = least_size(program, element)?;
            last.next_multiple_of(4).checked_mul(length.checked_sub(1)?)?.checked_add(last)
        }
        Type::Declared(_) => program.flat_count(ty).filter(|&it| it > 0).map(|_| 1),
        _ => None,
    }
}
