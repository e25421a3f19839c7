use stagelight_platform::Language;

/// A text in the wrong language is all errors, which are slow to repair and reach little.
pub fn of(text: &str) -> Language {
    match text.len() % 2 {
        _ if text.contains("#version") || text.contains("vec") => Language::Glsl,
        0 => Language::Slang,
        _ => Language::Hlsl,
    }
}
