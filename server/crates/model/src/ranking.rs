//! The compilers' exact prices of conversions between numbers, which tell when overloads tie.

use crate::conversion::Argument;
use crate::{Scalar, Type};

/// Between numbers of one shape, and from a scalar to a vector of it.
pub(crate) fn slang_cost(from: &Type, to: &Type) -> Option<u32> {
    let (given, wanted) = (from.scalar()?, to.scalar()?);
    if matches!((from, to), (Type::Scalar(_), Type::Vector(..))) && given == wanted {
        return Some(2);
    } else if from.with_scalar(wanted) != *to || given == Scalar::Bool || wanted == Scalar::Bool {
        return None;
    }
    let is_same_kind =
        (given.is_float(), given.is_unsigned()) == (wanted.is_float(), wanted.is_unsigned());
    Some(match wanted.bits().cmp(&given.bits()) {
        order if is_same_kind && order.is_gt() => 150,
        _ if given.is_float() => 900,
        _ if wanted == Scalar::F16 => 500,
        _ if wanted == Scalar::F32 => 400,
        order if order.is_lt() || wanted.is_float() => return None,
        _ if wanted.is_unsigned() => 250,
        order if order.is_gt() => 200,
        _ => 300,
    })
}

/// What DXC counts in a conversion, the mildest first. It goes through the type that both ends
/// would be brought to in arithmetic: up from the argument, and down to the parameter.
#[derive(Clone, Copy)]
enum Step {
    Splat,
    Promotion,
    SignDown,
    SignUp,
    CastDown,
    CastUp,
    Truncation,
}

/// One step outweighs all milder ones of a call. `None` for scalars of under 32 bits.
pub(crate) fn dxc_rank(argument: &Argument, to: &Type) -> Option<u64> {
    let (given, wanted) = (argument.ty.scalar()?, to.scalar()?);
    if given.bits().min(wanted.bits()) < 32 {
        return None;
    }
    let adapts =
        argument.is_literal && wanted != Scalar::Bool && given.is_float() == wanted.is_float();
    let given = if adapts { wanted } else { given };
    let common = match given.max(wanted) {
        Scalar::I64 if given.is_unsigned() || wanted.is_unsigned() => Scalar::U64,
        larger => larger,
    };
    let is_resigned =
        |end: Scalar| end.is_integer() && common.is_integer() && end.bits() == common.bits();
    let up = match () {
        () if given == common => None,
        () if is_resigned(given) => Some(Step::SignUp),
        () if given != Scalar::Bool && given.is_float() == common.is_float() => {
            Some(Step::Promotion)
        }
        () => Some(Step::CastUp),
    };
    let down = (wanted != common)
        .then(|| if is_resigned(wanted) { Step::SignDown } else { Step::CastDown });
    let size = match argument.ty.components().cmp(&to.components()) {
        std::cmp::Ordering::Less => Some(Step::Splat),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some(Step::Truncation),
    };
    Some([up, down, size].into_iter().flatten().map(|step| 1 << (8 * step as u32)).sum())
}
