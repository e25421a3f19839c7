//! Tells shaders from the other languages that share their extensions, whose strings may well hold
//! shaders, and GLSL from HLSL where engines give one extension to both.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use stagelight_platform::{Language, Stage};
use stagelight_source::shaderlab::ShaderLab;

use super::links::{lines, word_after};
use super::role::has_extension;

/// C#, F#, the C shell, PostScript, models and others.
pub fn has_shared_extension(path: &Path) -> bool {
    has_extension(path, &["cs", "csh", "fs", "gs", "ps", "vs", "mesh", "task", "geom"])
}

pub fn is_shader(text: &str) -> bool {
    let code = code_of(text);
    !declares_csharp(&code)
        && (code.contains("#version") || code.contains("gl_") || HLSL_SIGNATURE.is_match(&code))
}

/// The language of a file that no setting names. An editor, too, calls every `.vert` GLSL.
pub fn usual_language(path: &Path, text: &str, editors: Option<Language>) -> Option<Language> {
    let is_named_by_stage = path.extension().and_then(|it| Stage::of_extension(it.to_str()?));
    if may_be_shaderlab(path) {
        // Other engines give it to both languages, and to scripts of their own.
        return if ShaderLab::is_in(text) { Some(Language::Hlsl) } else { written_in(text) };
    }
    let named = editors.or_else(|| Language::of_path(path))?;
    let may_mislead = match named {
        Language::Glsl => is_named_by_stage.is_some(),
        Language::Hlsl => has_extension(path, &["compute", "fx", "psh"]),
        Language::Slang => false,
    };
    Some(may_mislead.then(|| written_in(text)).flatten().unwrap_or(named))
}

static HLSL_SIGNATURE: LazyLock<Regex> = LazyLock::new(|| {
    let semantic = r":\s*(?:SV_|register\s*\(|(?:ATTRIB|COLOR|POSITION|TEXCOORD)\d*\s*[,;){])";
    // GLSL's takes nothing.
    let main = r"\bmain\s*\(\s*\w+\s+\w";
    Regex::new(&format!(
        r"(?-u){semantic}|{main}|\bcbuffer\s+\w+\s*\{{|\[\s*(?:numthreads\s*\(|shader\s*\(|\[vk::)"
    ))
    .expect("the pattern is valid")
});

/// A file for both languages has marks of both, and then the types that it uses most decide.
fn written_in(text: &str) -> Option<Language> {
    let code = code_of(text);
    let count = |ty: &str| {
        let ends = code.match_indices(ty).map(|(at, _)| &code[at + ty.len()..]);
        ends.filter(|rest| rest.starts_with(['2', '3', '4'])).count()
    };
    let (glsl, hlsl) = (count("vec"), count("float") + count("half"));
    let has_glsl_names = || code.contains("gl_") || code.contains("void main");
    if code.contains("#version") || glsl > hlsl && (hlsl == 0 || has_glsl_names()) {
        Some(Language::Glsl)
    } else {
        HLSL_SIGNATURE.is_match(&code).then_some(Language::Hlsl)
    }
}

pub fn may_be_shaderlab(path: &Path) -> bool {
    has_extension(path, &["shader"])
}

pub fn may_be_csharp(path: &Path) -> bool {
    has_extension(path, &["cs"])
}

pub fn is_csharp(path: &Path, text: &str) -> bool {
    may_be_csharp(path) && declares_csharp(&code_of(text))
}

fn declares_csharp(code: &str) -> bool {
    let keywords = ["using", "namespace", "class", "public", "internal"];
    !code.contains("#version")
        && lines(code).any(|(_, line)| keywords.iter().any(|it| word_after(line, it).is_some()))
}

pub fn without_comments(text: &str) -> String {
    static STRING_OR_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)("[^"\r\n]*")|//[^\r\n]*|/\*.*?\*/"#).expect("the pattern is valid")
    });
    STRING_OR_COMMENT.replace_all(text, "$1 ").into_owned()
}

/// Without comments and strings.
fn code_of(text: &str) -> String {
    static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r#"(?s)//[^\r\n]*|/\*.*?\*/|""".*?"""|@\$?"(?:[^"]|"")*"|'\\?"'|"(?:[^"\\]|\\.)*""#,
        )
        .expect("the pattern is valid")
    });
    NOT_CODE.replace_all(text, " ").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hlsl_is_known_under_a_stages_extension() {
        let language = |name, text| usual_language(Path::new(name), text, Some(Language::Glsl));
        for hlsl in [
            "float4 main() : SV_TARGET { return 1; } // no gl_FragColor",
            "[numthreads(8, 8, 1)] void main() {}",
            "#include \"common.h\"\nVaryings main(Vertex input) { return project(input); }",
            "struct Input { float3 at : ATTRIB0; }; float4 main(Input it) : COLOR { return 1; }",
            "[shader(\"miss\")] void main([[vk::location(0)]] inout Load load) {}",
        ] {
            assert_eq!(language("a.frag", hlsl), Some(Language::Hlsl), "{hlsl}");
            assert_eq!(language("a.glsl", hlsl), Some(Language::Glsl));
        }
        for glsl in [
            "void main() {} // float4 main() : SV_Target",
            "#version 450\n#ifdef HLSL\nfloat4 main() : SV_Target\n#endif",
            "void main() { color = lit ? sun : sv_ambient; }",
            "#ifdef D3D\nuniform sampler2D map : register(s0);\n#endif\nvarying vec2 uv;",
        ] {
            assert_eq!(language("a.frag", glsl), Some(Language::Glsl), "{glsl}");
        }
    }

    #[test]
    fn a_shader_in_a_string_makes_no_shader_of_its_file() {
        let programs = [
            "class Sky {\n  string source = @\"\n#version 330\n\
             void main() { gl_Position = vec4(0); }\";\n}",
            "using OpenTK;\nvar quote = '\"'; var source = \"\"\"\n#version 330\n\"\"\";",
            "namespace Game;\npublic class Context { int gl_version; }",
        ];
        for program in programs {
            assert!(!is_shader(program) && is_csharp(Path::new("Sky.cs"), program), "{program}");
        }
        assert!(!is_shader("let source = \"\n#version 330\n\""));
        let shader = "// using \"noise\n#version 430\n#include \"noise.glsl\"\nvoid main() {}";
        assert!(is_shader(shader) && !is_csharp(Path::new("blur.cs"), shader));
    }
}
