//! The ids and the result of a `spirv_asm` block. Its instructions are not checked.

use stagelight_source::lexemes;

pub fn fault(text: &str) -> Option<&'static str> {
    let inside = text.strip_prefix("spirv_asm")?.trim().strip_prefix('{')?.strip_suffix('}')?;
    let words: Vec<_> = lexemes(inside).into_iter().map(|it| it.text).collect();
    let instructions: Vec<_> = words.split(|it| *it == ";").filter(|it| !it.is_empty()).collect();
    let (_, earlier) = instructions.split_last()?;
    if earlier.iter().any(|it| it.first() == Some(&"result")) {
        return Some("only the last instruction can give the `result`");
    }
    let mut assigned = Vec::new();
    for instruction in &instructions {
        if let ["%", id, "=" | ":", ..] = instruction {
            if assigned.contains(id) {
                return Some("an id of this block is defined twice");
            }
            assigned.push(id);
        }
    }
    // An instruction may also define an id as one of its operands.
    let is_assigned_form = instructions.iter().all(|it| it.contains(&"=") || !it.contains(&"%"));
    let mut used = words.windows(2).filter(|it| it[0] == "%").map(|it| it[1]);
    (is_assigned_form && used.any(|it| !assigned.contains(&it)))
        .then_some("an id of this block is never defined")
}
