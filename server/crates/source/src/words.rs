//! Reads what plain text does with each name, with no preprocessor and no grammar: cheap enough for
//! a whole workspace, and for text that cannot be parsed.

use crate::preprocess::{Lexeme, lexemes};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// A declaration outside functions, or a `#define`.
    Global,
    Local,
    /// In the condition of an `#if`.
    Tested,
    Called,
    Used,
}

/// A name after one of these is not being declared.
const NO_TYPES: [&str; 8] =
    ["return", "else", "case", "do", "sizeof", "throw", "import", "no_diff"];
/// A name after one of these is, and the braces that follow are no function's.
const TYPE_KEYWORDS: [&str; 7] =
    ["struct", "class", "enum", "namespace", "interface", "cbuffer", "tbuffer"];

/// Every name but for members, in no order. A directive's counts as used.
pub fn mentions(text: &str) -> Vec<(&str, Mention)> {
    let (mut found, mut code) = (Vec::new(), Vec::new());
    for line in lexemes(text).chunk_by(|_, next| !next.starts_line) {
        match line {
            [hash, directive, operands @ ..] if hash.text == "#" => {
                read_directive(directive.text, operands, &mut found);
            }
            _ => code.extend_from_slice(line),
        }
    }
    read_code(&code, &mut found);
    found
}

/// The names that including the text would bring in, or with `is_module`, importing it.
pub fn exported(text: &str, is_module: bool) -> Vec<&str> {
    let (mut found, mut declaration, mut depth) = (Vec::new(), Vec::new(), 0usize);
    let mut needs_public = false;
    for line in lexemes(text).chunk_by(|_, next| !next.starts_line) {
        if let [hash, directive @ ..] = line
            && hash.text == "#"
        {
            if let ([word, name, _, ..], false) = (directive, is_module) {
                found.extend((word.text == "define").then_some((name.text, Mention::Global)));
            }
            continue;
        }
        for lexeme in line {
            let has = |word| declaration.iter().any(|it: &Lexeme| it.text == word);
            let (is_buffer, is_public) = (depth > 0 && has("cbuffer"), depth == 0 && has("public"));
            let is_public = is_public || lexeme.text == "}" && has("public");
            depth = depth.saturating_sub(usize::from(lexeme.text == "}"));
            declaration.extend((depth == 0 || is_buffer).then_some(*lexeme));
            depth += usize::from(lexeme.text == "{");
            if depth > 0 || !matches!(lexeme.text, ";" | "}") {
                continue;
            }
            match declaration[0].text {
                "implementing" => return Vec::new(),
                "module" => needs_public = is_module,
                "__include" | "using" | "precision" => {}
                _ if needs_public && !is_public => {}
                _ => read_code(&declaration, &mut found),
            }
            declaration.clear();
        }
    }
    found.into_iter().filter(|(_, how)| *how == Mention::Global).map(|(name, _)| name).collect()
}

pub fn declares(text: &str, name: &str) -> bool {
    has_mention(text, name, Mention::Local)
}

pub fn declares_globally(text: &str, name: &str) -> bool {
    has_mention(text, name, Mention::Global)
}

/// An application's own `#pragma` may declare what it names.
pub fn is_in_pragma(text: &str, name: &str) -> bool {
    let line = |start: usize| text[start..].split(['\n', '\r']).next().unwrap_or_default();
    let mut pragmas = memchr::memmem::find_iter(text.as_bytes(), "#pragma").map(line);
    pragmas.any(|pragma| lexemes(pragma).iter().skip(3).any(|it| it.text == name))
}

/// The macros that get a value only where they have none, so that a build may give its own.
pub fn defaulted(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), "#ifndef").filter_map(|start| {
        match text[start..].split_whitespace().take(5).collect::<Vec<_>>()[..] {
            [_, tested, "#define", name, value] if tested == name => {
                value.starts_with(|it: char| it.is_ascii_digit() || it == '(').then_some(name)
            }
            _ => None,
        }
    })
}

fn has_mention(text: &str, name: &str, weakest: Mention) -> bool {
    text.contains(name) && mentions(text).iter().any(|&(word, how)| word == name && how <= weakest)
}

fn read_directive<'a>(name: &'a str, operands: &[Lexeme<'a>], found: &mut Vec<(&'a str, Mention)>) {
    match (name, operands) {
        ("if" | "ifdef" | "ifndef" | "elif", _) => {
            let tested = operands.iter().filter(|it| it.is_name && it.text != "defined");
            found.extend(tested.map(|it| (it.text, Mention::Tested)));
        }
        ("define", [name, rest @ ..]) => {
            found.push((name.text, Mention::Global));
            let has_parameters =
                rest.first().is_some_and(|it| it.start == name.end() && it.text == "(");
            let close = rest.iter().position(|it| it.text == ")").filter(|_| has_parameters);
            let (parameters, body) = rest.split_at(close.map_or(0, |close| close + 1));
            let parameters = parameters.iter().filter(|it| it.is_name);
            found.extend(parameters.map(|it| (it.text, Mention::Local)));
            read_code(body, found);
        }
        _ => found.push((name, Mention::Used)),
    }
}

fn read_code<'a>(code: &[Lexeme<'a>], found: &mut Vec<(&'a str, Mention)>) {
    let mut place = Place::default();
    for (index, lexeme) in code.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| &code[index]);
        if lexeme.is_name
            && !place.is_among_slots(before)
            && before.is_none_or(|it| it.text != "." && it.text != "::")
        {
            let mention = place.mention(&code[..index], lexeme, code.get(index + 1));
            found.push((lexeme.text, mention));
        }
        place.pass(lexeme.text);
    }
}

/// Where in the code a lexeme stands.
#[derive(Default)]
struct Place {
    parentheses: usize,
    /// The open braces, from a function's on.
    function_depth: usize,
    is_in_enum: bool,
    /// The next three are of the statement so far.
    has_parameters: bool,
    is_type: bool,
    has_declarator: bool,
    /// In the parentheses of a `layout` or a `register`.
    has_slots: bool,
}

impl Place {
    /// Such words are the language's own, unlike the values that follow an `=` there.
    fn is_among_slots(&self, before: Option<&Lexeme>) -> bool {
        self.has_slots && before.is_some_and(|it| matches!(it.text, "(" | ","))
    }

    fn mention(&mut self, earlier: &[Lexeme], name: &Lexeme, after: Option<&Lexeme>) -> Mention {
        let Some((before, earlier)) = earlier.split_last() else { return Mention::Used };
        // A type's `>` or `*` touches it and not the name, as that of an operation never does.
        let ends_type = earlier.last().is_some_and(|it| it.end() == before.start)
            && before.end() < name.start
            && after.is_some_and(|it| matches!(it.text, "=" | ";" | "," | ")" | ":" | "["));
        let may_be_type = after.is_some_and(|it| it.is_name || matches!(it.text, "<" | "." | "::"));
        let is_declared = match before.text {
            keyword if TYPE_KEYWORDS.contains(&keyword) => true,
            _ if may_be_type => false,
            "{" | "," if self.is_in_enum => true,
            "," => self.has_declarator && self.parentheses == 0,
            "}" if after.is_some_and(|it| it.text == "(") => false,
            ">" | "*" if ends_type => true,
            ">" | "]" | "}" => self.function_depth == 0 && !self.has_declarator,
            word => before.is_name && !NO_TYPES.contains(&word),
        };
        self.has_declarator |= is_declared && self.parentheses == 0;
        match is_declared {
            true if self.function_depth + self.parentheses == 0 => Mention::Global,
            true => Mention::Local,
            false if after.is_some_and(|it| it.text == "(") => Mention::Called,
            false => Mention::Used,
        }
    }

    fn pass(&mut self, lexeme: &str) {
        match lexeme {
            "(" => {
                self.has_parameters |= self.has_declarator;
                self.parentheses += 1;
            }
            ")" => (self.parentheses, self.has_slots) = (self.parentheses.saturating_sub(1), false),
            "layout" | "register" | "packoffset" => self.has_slots = true,
            "enum" => (self.is_in_enum, self.is_type) = (true, true),
            "{" => {
                let is_function = self.function_depth > 0 || self.has_parameters && !self.is_type;
                self.start_statement(self.function_depth + usize::from(is_function));
            }
            "}" => {
                self.start_statement(self.function_depth.saturating_sub(1));
                self.is_in_enum = false;
            }
            ";" if self.parentheses == 0 => self.start_statement(self.function_depth),
            word => self.is_type |= self.parentheses == 0 && TYPE_KEYWORDS.contains(&word),
        }
    }

    fn start_statement(&mut self, function_depth: usize) {
        *self = Self { function_depth, is_in_enum: self.is_in_enum, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str, wanted: Mention) -> String {
        let found = mentions(text).into_iter().filter(|(_, mention)| *mention == wanted);
        found.map(|(name, _)| name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn tells_declarations_from_uses() {
        let text = "#if defined(FOG) && TAPS > 2 // no\r\n#define SQUARE(x) (x * x)\r\n#endif
            cbuffer Frame : register(b0) { float time, gain; }
            layout(binding = 0) uniform Sky { const real tint; } sky;
            Texture2D<float> depth; enum Mode { Flat, Lit };
            float shade(in real level) : SV_Target { float a = 1, b; return level > gain.x; }";
        let globals = "SQUARE Frame time gain Sky tint sky depth Mode Flat Lit shade";
        assert_eq!(names(text, Mention::Global), globals);
        assert_eq!(names(text, Mention::Local), "x level a b");
        assert_eq!(names(text, Mention::Tested), "FOG TAPS");
        assert!(declares(text, "level") && !declares(text, "real"));
        let text = "void f(Node<R> out_, Light* sun) { vector<int, 2> pair = g(a > low, a*high); }";
        assert_eq!(names(text, Mention::Local), "out_ sun pair");
    }

    #[test]
    fn exports_what_another_file_could_name() {
        let header = "#ifndef GUARD\n#define GUARD\n#define PI 3\nstruct Light { float3 color; };
            cbuffer Frame { float time; }\nfloat glow(float x) { float y; }\n#endif";
        assert_eq!(exported(header, false), ["PI", "Light", "Frame", "time", "glow"]);
        let module = "module m; import a.b; public struct Light { public int x; } int hidden() {}";
        assert_eq!(exported(module, true), ["Light"]);
    }

    #[test]
    fn takes_any_text() {
        let pieces = ["#", "define", "(", ")", "{", "}", " a", "é", "\n", "\\", "\"", "/*", "enum"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2_000 {
            let text: String = (0..12).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(exported(&text, false).iter().all(|name| !name.is_empty()), "{text}");
            assert!(mentions(&text).iter().all(|(name, _)| !name.is_empty()), "{text}");
        }
    }
}
