//! Who may use a Slang declaration.

use stagelight_syntax::ast::AggregateKind;

use crate::outline::Visibility;
use crate::{DeclRef, Program};

impl Program {
    pub fn can_access(&self, from: DeclRef, decl: DeclRef) -> bool {
        let kind_of = |at: DeclRef| self.decl(at).as_aggregate().map(|it| it.kind);
        let (holder, word) = (self.parent(decl), self.decl(decl).visibility());
        let is_in_struct = holder.and_then(kind_of) == Some(AggregateKind::Struct);
        if self.visibility(from, decl) == Visibility::SameModule {
            let is_inside = |it| {
                let is_extension = matches!(kind_of(it), Some(AggregateKind::Extension { .. }));
                Some(it) == holder
                    || is_extension
                        && self
                            .type_of(&it.into())
                            .declaration()
                            .is_none_or(|it| Some(it) == holder)
            };
            return word != Some("private") || !is_in_struct || self.ancestors(from).any(is_inside);
        }
        let is_namespace = |at: DeclRef| self.namespace_path(at).is_some();
        // From Slang 2026, a member takes its default from its type.
        let is_judged = word.is_some()
            || !is_namespace(decl) && holder.is_none_or(is_namespace)
            || is_in_struct
                && self.module_header(decl).language.is_none()
                && self.decl(holder.unwrap_or(decl)).generics.iter().all(|&it| it != decl.decl);
        !is_judged || self.is_public(decl)
    }

    pub fn is_public(&self, decl: DeclRef) -> bool {
        let interface = self.parent(decl).filter(|&it| {
            self.decl(it).as_aggregate().is_some_and(|it| it.kind == AggregateKind::Interface)
        });
        match (self.decl(decl).visibility(), interface) {
            (Some(word), _) => word == "public",
            (None, Some(interface)) => self.is_public(interface),
            (None, None) => {
                let header = self.module_header(decl);
                header
                    .declaration
                    .map_or(header.is_legacy, |it| self.decl(it).has_modifier("public"))
            }
        }
    }
}
