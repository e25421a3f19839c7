//! Reads a file's include and import lines as plain text, with no preprocessor: cheap enough for a whole workspace,
//! and a superset of what the file really reads.

use std::path::{Path, PathBuf};

use stagelight_source::{Span, normalize_path};

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// With forward slashes, and for a module with no extension.
    pub path: Box<str>,
    pub span: Span,
    /// An imported module stands on its own; an included file is part of its includer.
    pub is_import: bool,
}

impl Link {
    /// The file that it names beside `from`, where the compilers look first.
    pub fn beside(&self, from: &Path) -> PathBuf {
        normalize_path(&from.with_file_name(&*self.path))
    }

    pub fn key(&self) -> String {
        key(Path::new(&*self.path))
    }
}

/// What every spelling of a file's name has in common. Slang finds `a-b.slang` under the name `a_b`.
pub fn key(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.strip_suffix(".slang").unwrap_or(&name).replace('-', "_")
}

pub fn links(text: &str) -> impl Iterator<Item = Link> {
    lines(text).filter_map(|(start, line)| {
        let (rest, is_import) = after_keyword(line)?;
        let (written, path) = match rest.chars().next()? {
            open @ ('"' | '<') => {
                let length = rest[1..].find(if open == '<' { '>' } else { '"' })?;
                (&rest[..length + 2], rest[1..=length].replace('\\', "/"))
            }
            _ => rest.split_once(';').map(|(name, _)| (name, name.trim_end().replace('.', "/")))?,
        };
        let start = start + line.len() - rest.len();
        Some(Link { path: path.into(), span: (start..start + written.len()).into(), is_import })
    })
}

fn after_keyword(line: &str) -> Option<(&str, bool)> {
    if let Some(directive) = line.strip_prefix('#') {
        return Some((directive.trim_start().strip_prefix("include")?.trim_start(), false));
    }
    let line = word_after(line, "__exported").unwrap_or(line);
    let import = word_after(line, "import").or_else(|| word_after(line, "__import")).map(|rest| (rest, true));
    import.or_else(|| Some((word_after(line, "__include")?, false)))
}

pub fn word_after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    line.strip_prefix(keyword).filter(|rest| rest.starts_with([' ', '\t', '"'])).map(str::trim_start)
}

/// Each line without its indentation, and where that starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]).map(move |end| {
        let line = text[start..end].trim_start_matches([' ', '\t', '\u{feff}']);
        start = end + 1;
        (end - line.len(), line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_link() {
        let text = " # include \"a\\b.h\"\r#include<c.h>\r\n__exported import d.e_f;\n__include \"g.slang\";\n\
                    // #include \"no.h\"\nimportant x;\n#include \"open";
        let found: Vec<_> = links(text).map(|link| (&text[link.span.range()], link.key(), link.is_import)).collect();
        let expected = [
            ("\"a\\b.h\"", "b.h", false),
            ("<c.h>", "c.h", false),
            ("d.e_f", "e_f", true),
            ("\"g.slang\"", "g", false),
        ];
        assert_eq!(found, expected.map(|(written, key, is_import)| (written, key.to_string(), is_import)));
        assert_eq!(key(Path::new("d/E-f.slang")), "e_f");
    }
}
