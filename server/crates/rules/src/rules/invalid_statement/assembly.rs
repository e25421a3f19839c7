//! The opcodes, ids and result of a `spirv_asm` block. The other operands are not checked.

use stagelight_platform::Instruction;
use stagelight_source::{Lexeme, lexemes};

use crate::prelude::*;

/// The word at fault, as a span of `text`.
pub fn fault(text: &str) -> Option<(Span, &'static str)> {
    let words = lexemes(text);
    let [keyword, _, inside @ .., _] = &words[..] else { return None };
    if keyword.text != "spirv_asm" {
        return None;
    }
    let mut instructions = inside.split(|it| it.text == ";").filter(|it| !it.is_empty()).peekable();
    let mut defined = Vec::new();
    while let Some(words) = instructions.next() {
        let result = words
            .iter()
            .enumerate()
            .find(|&(index, it)| it.text == "result" && is_plain(words, index));
        let misplaced = result
            .filter(|_| instructions.peek().is_some())
            .map(|it| (it.1, "only the last instruction can give the `result`"));
        if let Some((word, message)) = of_instruction(words, &mut defined).or(misplaced) {
            return Some(((word.start..word.end()).into(), message));
        }
    }
    None
}

/// Whether the word is neither an id nor part of a Slang expression.
fn is_plain(words: &[Lexeme], index: usize) -> bool {
    words[..index].last().is_none_or(|it| !it.text.ends_with(['$', '%', '&', '.', '(', '!', '[']))
}

fn of_instruction<'a>(
    words: &'a [Lexeme<'a>],
    defined: &mut Vec<&'a str>,
) -> Option<(&'a Lexeme<'a>, &'static str)> {
    let equals = words.iter().position(|it| it.text == "=");
    let (target, rest) = words.split_at(equals.map_or(0, |it| it + 1));
    let (opcode, operands) = rest.split_first()?;
    let ids =
        |words: &'a [Lexeme<'a>]| words.windows(2).filter(|it| it[0].text == "%").map(|it| &it[1]);
    let Some(shape) = Instruction::named(opcode.text) else {
        defined.extend(ids(words).map(|it| it.text));
        // Each new instruction ends in its vendor's capitals.
        let may_be_newer = opcode.text.chars().rev().take(2).all(|it| it.is_ascii_uppercase());
        return (opcode.text.starts_with(char::is_alphabetic) && !may_be_newer)
            .then_some((opcode, "SPIR-V has no such instruction"));
    };
    let has_type = target.iter().any(|it| it.text == ":");
    let result = match shape {
        Instruction::Effect | Instruction::Bare if equals.is_some() => {
            return Some((opcode, "this instruction has no result"));
        }
        Instruction::Result if has_type => {
            return Some((opcode, "the result of this instruction has no type"));
        }
        Instruction::Bare if !operands.is_empty() => {
            return Some((opcode, "this instruction takes no operands; is a `;` missing?"));
        }
        Instruction::Effect | Instruction::Bare => None,
        _ if equals.is_some() => ids(target).next().filter(|_| target[0].text == "%"),
        _ if operands.is_empty() => return Some((opcode, "this instruction needs a result")),
        // Which operand it is takes the grammar of Slang's types to tell.
        _ => {
            defined.extend(ids(operands).take(2).map(|it| it.text));
            None
        }
    };
    if let Some(id) = result {
        if defined.contains(&id.text) {
            return Some((id, "this id is defined already"));
        }
        defined.push(id.text);
    }
    let has_expression = operands.iter().any(|it| it.text == "(");
    if let Some(id) = ids(operands).find(|it| !defined.contains(&it.text) && !has_expression) {
        return Some((id, "this id is not defined above"));
    }
    let is_joined =
        |it: &&[Lexeme]| it[0].text == "|" && it[1].text.starts_with(['$', '%']) && !has_expression;
    if let Some(pair) = operands.windows(2).find(is_joined) {
        return Some((&pair[0], "only constants can be joined with `|`"));
    }
    let is_wide = |it: &&Lexeme| {
        it.text.parse::<u64>().is_ok_and(|it| it > u32::MAX.into())
            || it.text.len() > 10 && it.text.starts_with("0x") && !it.text.starts_with("0x0")
    };
    operands
        .iter()
        .find(is_wide)
        .filter(|_| !has_expression)
        .map(|it| (it, "an operand has at most 32 bits"))
}

#[cfg(test)]
mod tests {
    use super::fault;

    #[test]
    fn points_at_the_word() {
        let text =
            "spirv_asm {\n %sum : $$int = OpIAdd $a $a;\n result : $$int = OpIMul %sum %summ }";
        assert_eq!(fault(text).map(|it| &text[it.0.range()]), Some("summ"));
        assert_eq!(fault(&text.replace("%summ", "%sum")), None);
        assert_eq!(fault("spirv_asm { OpNotYetKnownEXT %a }"), None);
    }

    #[test]
    fn takes_any_text() {
        let pieces = [
            "%", "a ", "=", ":", ";", "$$", "|", "(", "é", "OpNop ", "OpIAdd ", "OpLabel ",
            "result ", "}",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5_000 {
            let inside: String = (0..8).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let text = format!("spirv_asm {{{inside}}}");
            assert!(fault(&text).is_none_or(|it| text.get(it.0.range()).is_some()), "{text}");
        }
    }
}
