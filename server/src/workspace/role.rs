//! Tells a shader from a header by its plain text, with no preprocessor.

use std::path::Path;

use stagelight_platform::{Dialect, Language};

use super::links::{lines, word_after};

/// In lower case, like all the words here.
const SHADER_WORDS: [&str; 8] =
    ["#version", "[shader(", "[numthreads", "main(", "main (", "sv_target", ") : sv_", "): sv_"];
const SHADER_TYPE: &str = "shader_type";
/// At the start of a line, they mark an effect and a library.
const FIRST_WORDS: [&str; 2] = ["technique", "export "];
const OTHER_WORDS: [&str; 4] = ["module", "implementing", "#define", "#ifndef"];

/// Whether a compiler is given the file itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Unit,
    /// Nothing in it says: a Slang module, or an HLSL or GLSL header under a shader's extension.
    Unmarked,
    Header,
}

impl Role {
    pub fn of(path: &Path, text: &str, language: Option<Language>) -> Self {
        if has_header_extension(path) {
            return Self::Header;
        }
        if is_never_included(path) {
            return Self::Unit;
        }
        let text = text.to_ascii_lowercase();
        let has_modules =
            language.is_some_and(|language| Dialect::of(language, None, false).modules.has_modules);
        let [module, implementing, define, _] = OTHER_WORDS;
        let is_outside_macros =
            |word: &str| code_lines_with(&text, word).any(|line| !line.starts_with(define));
        let declares = |keyword| {
            let is_declaration =
                |line: &str| word_after(line, keyword).is_some_and(|rest| rest.contains(';'));
            has_modules && code_lines_with(&text, keyword).any(is_declaration)
        };
        if declares(implementing) {
            Self::Header
        } else if declares(module)
            || code_lines_with(&text, SHADER_TYPE).any(|it| word_after(it, SHADER_TYPE).is_some())
            || FIRST_WORDS
                .iter()
                .any(|word| code_lines_with(&text, word).any(|it| it.starts_with(word)))
            || SHADER_WORDS.iter().any(|word| is_outside_macros(word))
        {
            Self::Unit
        } else if has_modules && has_include_guard(&text) {
            Self::Header
        } else {
            Self::Unmarked
        }
    }

    /// Whether adding or removing these whole lines can change a file's role.
    pub fn may_depend_on(lines: &str) -> bool {
        let lines = lines.to_ascii_lowercase();
        SHADER_WORDS
            .iter()
            .chain(&OTHER_WORDS)
            .chain(&FIRST_WORDS)
            .chain(&[SHADER_TYPE])
            .any(|word| lines.contains(word))
    }
}

fn has_include_guard(text: &str) -> bool {
    let mut directives = lines(text).map(|(_, line)| line).filter(|line| line.starts_with('#'));
    let mut operand = |name: &str| Some(directives.next()?.strip_prefix(name)?.trim());
    operand("#ifndef").is_some_and(|tested| operand("#define") == Some(tested))
}

fn code_lines_with<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    // Each find is followed to the ends of its line, which may be the whole file.
    const MOST_FINDS: usize = 100;
    memchr::memmem::find_iter(text.as_bytes(), word).take(MOST_FINDS).filter_map(|at| {
        let start = memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..at]).map_or(0, |end| end + 1);
        let (_, line) = lines(&text[start..]).next()?;
        (!line.starts_with(['/', '*']) && !text[start..at].contains("//")).then_some(line)
    })
}

pub fn is_never_included(path: &Path) -> bool {
    has_extension(path, &["shader", "compute", "raytrace"])
}

/// These are never compiled alone, and the ones from C belong to whichever language includes them.
pub fn has_header_extension(path: &Path) -> bool {
    const EXTENSIONS: [&str; 17] = [
        "h",
        "hh",
        "hpp",
        "inc",
        "inl",
        "cg",
        "cginc",
        "hlsli",
        "hlslinc",
        "hlslh",
        "fxh",
        "ush",
        "slangh",
        "glslh",
        "glsli",
        "glslinc",
        "gdshaderinc",
    ];
    has_extension(path, &EXTENSIONS)
}

pub fn has_extension(path: &Path, extensions: &[impl AsRef<str>]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it.as_ref())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_units_from_headers() {
        for (name, text, role) in [
            ("a.hlsli", "void main() {}", Role::Header),
            ("a.hlsl", "float4 PSMain() { return 0; }", Role::Unit),
            ("a.hlsl", "// See main().\nfloat twice(float x);", Role::Unmarked),
            ("a.hlsl", "#define OUTPUT SV_Target", Role::Unmarked),
            ("a.slang", "implementing fog;\n[numthreads(1, 1, 1)] void f() {}", Role::Header),
            ("a.hlsl", "export float fog() { return 1; }", Role::Unit),
            ("a.slang", "module fog;", Role::Unit),
            ("a.slang", "#ifndef FOG_H\n#define FOG_H\nfloat fog;\n#endif", Role::Header),
            ("a.slang", "#ifndef TAPS\n#define TAPS 4\n#endif", Role::Unmarked),
            ("a.glsl", "#version 450", Role::Unit),
        ] {
            let path = Path::new(name);
            assert_eq!(Role::of(path, text, Language::of_path(path)), role, "{text}");
        }
    }
}
