//! The names that pick components of a scalar, vector, matrix or tuple.

use stagelight_platform::Role;

use crate::{BadSwizzle, Program, Scalar, Type};

impl Program {
    /// The type of `xyz`, or of HLSL's `_m00_m11`; `None` where the name is no swizzle at all.
    pub fn swizzle(&self, ty: &Type, name: &str) -> Option<Result<Type, BadSwizzle>> {
        if ty.has_role(Role::Tuple) {
            return elements(ty, name);
        }
        if let Some((element, count)) = ty.generic_vector() {
            let picked = self.swizzle(&Type::Vector(Scalar::F32, count), name)?;
            return Some(picked.map(|it| match it {
                Type::Vector(_, count) => {
                    self.named_type("vector", &[element.clone(), Type::Value(count.into())])
                }
                _ => element.clone(),
            }));
        }
        let (scalar, typing) = (ty.scalar()?, &self.dialect().typing);
        let (count, is_in_range, is_mixed) = match *ty {
            Type::Matrix(..) if !typing.operators_by_component => return None,
            Type::Matrix(_, rows, columns) => {
                let cells =
                    name.strip_prefix('_')?.split('_').map(cell).collect::<Option<Vec<_>>>()?;
                let is_in_range =
                    cells.iter().all(|&(row, column, _)| row < rows && column < columns);
                (cells.len(), is_in_range, cells.iter().any(|it| it.2 != cells[0].2))
            }
            _ => {
                let place = |letter| {
                    let mut sets = typing.swizzle_sets.iter().enumerate();
                    sets.find_map(|(set, letters)| Some((set, letters.find(letter)?)))
                };
                let places = name.chars().map(place).collect::<Option<Vec<_>>>()?;
                let is_in_range = places.iter().all(|it| Some(it.1 as u32) < ty.components());
                let is_mixed = !typing.swizzles_mix && places.iter().any(|it| it.0 != places[0].0);
                (places.len(), is_in_range, is_mixed)
            }
        };
        Some(match count {
            0 => return None,
            5.. => Err(BadSwizzle::TooLong),
            _ if is_mixed => Err(BadSwizzle::MixedSets),
            _ if !is_in_range => Err(BadSwizzle::OutOfRange),
            1 => Ok(Type::Scalar(scalar)),
            _ => Ok(Type::Vector(scalar, count as u8)),
        })
    }
}

/// `_0`, or `_1_0` for another tuple. A pack among the elements hides their count, so no index is wrong.
fn elements(tuple: &Type, name: &str) -> Option<Result<Type, BadSwizzle>> {
    let Type::Builtin(row, all) = tuple else { return None };
    let indices = name.strip_prefix('_')?.split('_').map(|it| it.parse().ok());
    let indices: Vec<usize> = indices.collect::<Option<_>>()?;
    let known = all
        .iter()
        .take_while(|it| !matches!(it, Type::Generic(_) | Type::Associated(_) | Type::Unknown))
        .count();
    if indices.iter().any(|&index| index >= known) {
        return (known == all.len() && known > 1).then_some(Err(BadSwizzle::OutOfRange));
    }
    Some(Ok(match indices[..] {
        [only] => all[only].clone(),
        _ => Type::Builtin(row, indices.iter().map(|&index| all[index].clone()).collect()),
    }))
}

/// The row and column of `m01` or `12`, from zero, and whether it is spelled from zero.
fn cell(word: &str) -> Option<(u8, u8, bool)> {
    match *word.as_bytes() {
        [b'm', row @ b'0'..=b'9', column @ b'0'..=b'9'] => Some((row - b'0', column - b'0', true)),
        [row @ b'0'..=b'9', column @ b'0'..=b'9'] => {
            Some((row.wrapping_sub(b'1'), column.wrapping_sub(b'1'), false))
        }
        _ => None,
    }
}
