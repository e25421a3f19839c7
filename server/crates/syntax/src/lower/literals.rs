//! The values of numbers, characters and strings.

use smol_str::{SmolStr, StrExt};

use crate::ast::ExprKind;

/// `1.xxx` is the integer `1` and a swizzle.
pub fn split_swizzle(text: &str) -> Option<(&str, &str)> {
    let (digits, swizzle) = text.split_once('.')?;
    let is_swizzle = !swizzle.is_empty() && swizzle.bytes().all(|byte| b"xyzwrgba".contains(&byte));
    is_swizzle.then_some((digits, swizzle))
}

pub fn number(text: &str) -> ExprKind {
    if text.contains('_') {
        return number(&text.replace('_', ""));
    }
    if let Some((_, suffix)) = text.split_once("#INF") {
        return ExprKind::Float { value: f64::INFINITY, suffix: lower_case(suffix) };
    }
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => hexadecimal(&text[2..]),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => integer(&text[2..], 2),
        _ => decimal(text),
    }
}

fn split_digits(text: &str, radix: u32) -> (&str, &str) {
    text.split_at(text.find(|digit: char| !digit.is_digit(radix)).unwrap_or(text.len()))
}

fn split_fraction(text: &str, radix: u32) -> (&str, &str) {
    text.strip_prefix('.').map_or(("", text), |fraction| split_digits(fraction, radix))
}

/// The signed digits after one of `markers`, and what follows them.
fn split_exponent(text: &str, markers: [char; 2]) -> (&str, &str) {
    let Some(signed) = text.strip_prefix(markers) else { return ("", text) };
    let (_, suffix) = split_digits(signed.strip_prefix(['+', '-']).unwrap_or(signed), 10);
    signed.split_at(signed.len() - suffix.len())
}

fn integer(text: &str, radix: u32) -> ExprKind {
    let (digits, suffix) = split_digits(text, radix);
    ExprKind::Integer {
        value: u64::from_str_radix(digits, radix).unwrap_or(u64::MAX),
        suffix: lower_case(suffix),
    }
}

fn decimal(text: &str) -> ExprKind {
    let (whole, after_whole) = split_digits(text, 10);
    let (_, suffix) = split_exponent(split_fraction(after_whole, 10).1, ['e', 'E']);
    if suffix == after_whole && !suffix.contains(['f', 'F', 'h', 'H']) {
        let is_octal = whole.starts_with('0') && !whole.contains(['8', '9']);
        return integer(text, if is_octal { 8 } else { 10 });
    }
    ExprKind::Float {
        value: text[..text.len() - suffix.len()].parse().unwrap_or(f64::NAN),
        suffix: lower_case(suffix),
    }
}

fn hexadecimal(text: &str) -> ExprKind {
    let (whole, after_whole) = split_digits(text, 16);
    let (fraction, after_fraction) = split_fraction(after_whole, 16);
    let (exponent, suffix) = split_exponent(after_fraction, ['p', 'P']);
    if suffix == after_whole {
        return integer(text, 16);
    }
    let digits = whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16));
    let mantissa = digits.fold(0.0, |value, digit| value * 16.0 + f64::from(digit));
    let scale = exponent.parse().unwrap_or(0.0) - 4.0 * fraction.len() as f64;
    ExprKind::Float { value: mantissa * f64::exp2(scale), suffix: lower_case(suffix) }
}

fn lower_case(suffix: &str) -> SmolStr {
    suffix.to_ascii_lowercase_smolstr()
}

pub fn character(text: &str) -> ExprKind {
    let value = match unquoted(text).as_bytes() {
        &[byte] | &[b'\\', byte @ (b'\\' | b'\'' | b'"')] => byte,
        b"\\n" => b'\n',
        b"\\r" => b'\r',
        b"\\t" => b'\t',
        b"\\0" => 0,
        _ => return ExprKind::Opaque(Vec::new()),
    };
    ExprKind::Integer { value: value.into(), suffix: SmolStr::default() }
}

/// Escapes stay as they are written.
pub fn unquoted(text: &str) -> &str {
    let inner = match text.strip_prefix('R') {
        Some(raw) => {
            raw.find('(').zip(raw.rfind(')')).and_then(|(open, close)| raw.get(open + 1..close))
        }
        None => text.get(..1).map(|quote| text[1..].strip_suffix(quote).unwrap_or(&text[1..])),
    };
    inner.unwrap_or_default()
}
