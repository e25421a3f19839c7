use serde_json::{Value, json};
use tower_lsp::lsp_types::TextEdit;

use super::editor::Editor;

const UNTIDY: &str = "#include \"b.h\"\n#include \"a.h\"\nfloat f(float a){return a*2;}\nint   n=1;\n";

fn format(editor: &mut Editor, method: &str, range: Value) -> Result<String, String> {
    let more = json!({"options": {"tabSize": 3, "insertSpaces": true}, "range": range});
    let edits: Vec<TextEdit> = serde_json::from_value(editor.ask_with(method, "|", more)?).unwrap();
    editor.client.edit(&editor.uri, edits.into_iter().rev());
    Ok(editor.text().to_owned())
}

#[test]
#[ignore = "needs clang-format"]
fn with_no_style_file_the_editors_indentation_holds_and_includes_stay_in_order() {
    for name in ["a.slang", "a.hlsl", "a.frag"] {
        let expected = "#include \"b.h\"\n#include \"a.h\"\nfloat f(float a)\n{\n   return a * 2;\n}\nint n = 1;\n";
        assert_eq!(format(&mut Editor::new(&[(name, UNTIDY)]), "formatting", Value::Null).unwrap(), expected);
    }
}

#[test]
#[ignore = "needs clang-format"]
fn a_style_file_and_a_range_are_honoured() {
    for name in ["src/a.slang", "src/a.hlsl", "src/a.frag"] {
        let mut editor =
            Editor::new(&[(name, UNTIDY), (".clang-format", "SpacesInParentheses: true\nSortIncludes: false")]);
        let range = json!(editor.client.buffer(&editor.uri).range_of("float f(float a){return a*2;}"));
        let text = format(&mut editor, "rangeFormatting", range).unwrap();
        assert!(text.ends_with("float f( float a ) { return a * 2; }\nint   n=1;\n"), "{text}");
    }
}

#[test]
fn a_missing_clang_format_is_explained() {
    let mut editor = Editor::new(&[("a.hlsl", UNTIDY)]);
    let settings = json!({"stagelight": {"programs": {"clangFormat": editor.project.path("absent")}}});
    editor.client.send(json!({"method": "workspace/didChangeConfiguration", "params": {"settings": settings}}));
    let message = format(&mut editor, "formatting", Value::Null).unwrap_err();
    assert!(message.starts_with("Formatting needs clang-format; install it"), "{message}");
}
