//! What a resource, an `Optional` or another built-in type may hold.

use stagelight_model::Length;
use stagelight_syntax::ast::AggregateKind;

use super::hlsl_members::is_undefined;
use super::variables::Subject;
use crate::prelude::*;

const FORCE_OMM_2_STATE: i64 = 0x400;
const ALLOW_OPACITY_MICROMAPS: i64 = 0x1;

impl Subject<'_> {
    pub fn of_contents(&self) -> Option<&'static str> {
        let (program, ty) = (self.program, self.ty.innermost());
        let (Type::Builtin(row, _), held) = (ty, ty.held()?) else { return None };
        let is_typed = row.has_any_role(
            Role::SampledImage
                | Role::StorageImage
                | Role::UniformTexelBuffer
                | Role::StorageTexelBuffer
                | Role::InputAttachment,
        );
        let is_struct = program.aggregate_kind(held) == Some(AggregateKind::Struct)
            && program.supertypes(held).len() == 1;
        if is_typed && (is_struct || matches!(held, Type::Array(..))) {
            return Some("must hold scalars or vectors");
        }
        match program.restrictions() {
            _ if is_typed && matches!(held, Type::Matrix(..)) => {
                Some("must hold scalars or vectors")
            }
            Restrictions::Dxc if ty.is_resource() && matches!(held, Type::Void | Type::String) => {
                Some("cannot hold `void` or a string")
            }
            Restrictions::Dxc if is_typed => (held.components()? * held.scalar()?.bits() > 128)
                .then_some("must hold at most four 32-bit numbers"),
            Restrictions::Dxc => self.of_contents_in_hlsl(ty, held),
            _ => self.of_contents_in_slang(ty, held),
        }
    }

    fn of_contents_in_hlsl(&self, ty: &Type, held: &Type) -> Option<&'static str> {
        let program = self.program;
        if let Type::Builtin(row, arguments) = ty
            && row.path == "RayQuery"
            && let [Type::Value(of_rays), Type::Value(own)] = arguments[..]
            && of_rays & FORCE_OMM_2_STATE != 0
            && own & ALLOW_OPACITY_MICROMAPS == 0
        {
            return Some(
                "forces opacity micromaps, so it needs `RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS` too",
            );
        }
        let is_block = ty.has_role(Role::ConstantBuffer) || ty.has_role(Role::TextureBuffer);
        let is_record = ty.has_role(Role::Records);
        let passes_stages = [Role::InputPatch, Role::OutputPatch, Role::Stream]
            .into_iter()
            .any(|it| ty.has_role(it));
        Some(
            if (is_block || is_record)
                && (held.scalar().is_some() || matches!(held, Type::Array(..)))
            {
                "must hold a struct"
            } else if (is_record
                || ty.has_role(Role::StructuredBuffer)
                || is_block && self.ty != *ty)
                && program.holds(held, Type::is_object)
                || (is_block || passes_stages)
                    && program.holds(held, |it| it.is_object() && !it.is_resource())
            {
                "cannot hold a resource or another object"
            } else if is_record
                && program.flat_count(held) == Some(0)
                && program.supertypes(held).len() == 1
            {
                "cannot hold an empty struct"
            } else if (is_block || is_record || passes_stages)
                && program.holds(held, is_long_vector)
            {
                "cannot hold a vector of more than four components"
            } else if (is_block || ty.has_role(Role::StructuredBuffer))
                && is_undefined(program, held)
            {
                "holds a type that is declared and never defined"
            } else {
                return None;
            },
        )
    }

    fn lacks_derivative(&self, ty: &Type) -> bool {
        let is_bare = self.program.aggregate_kind(ty) == Some(AggregateKind::Struct)
            && self.program.supertypes(ty).len() == 1;
        let numbers = ty
            .held()
            .filter(|_| matches!(ty, Type::Builtin(row, _) if row.path == "CoopVec"))
            .unwrap_or(ty);
        is_bare && self.program.is_sound() || numbers.scalar().is_some_and(|it| !it.is_float())
    }

    fn of_contents_in_slang(&self, ty: &Type, held: &Type) -> Option<&'static str> {
        let program = self.program;
        let is_structured = ty.has_role(Role::StructuredBuffer);
        let is_endless = |it: &Type| matches!(it, Type::Array(element, Length::Unsized) if element.innermost().scalar().is_some());
        let is_own_buffer =
            |it: &Type| it.has_role(Role::StructuredBuffer) && it.held() == Some(held);
        Some(if ty.has_role(Role::Optional) && program.holds(held, Type::is_resource) {
            "cannot be an optional resource"
        } else if (ty.has_role(Role::SampledImage) || ty.has_role(Role::StorageImage))
            && program.supertypes(held).iter().all(|it| !it.has_role(Role::Sealed))
            && program.lacks_inside(
                &self.body.owner,
                held,
                &program.named_type("ITexelElement", &[]),
            )
        {
            "must hold numbers, or what conforms to `ITexelElement`"
        } else if ty.has_role(Role::DifferentialPair) && self.lacks_derivative(held) {
            "must pair a type that has a derivative"
        } else if is_structured && program.holds(held, |it| it.has_role(Role::ParameterBlock)) {
            "cannot hold a parameter block"
        } else if ty.has_role(Role::DescriptorHandle) && held.has_role(Role::ParameterBlock) {
            "cannot be a handle of a parameter block"
        } else if is_structured && self.holder.is_some() && program.holds(held, is_own_buffer) {
            "holds a struct that holds such a buffer again"
        } else if ty.has_role(Role::ConstantBuffer) && program.holds(held, is_endless) {
            "cannot hold an array with no length"
        } else {
            return None;
        })
    }
}

pub fn is_long_vector(ty: &Type) -> bool {
    matches!(ty, Type::Vector(_, 5..))
}
