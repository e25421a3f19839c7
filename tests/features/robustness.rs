use fastrand::Rng;
use serde_json::json;

use super::editor::{Editor, samples};

const CUTS: usize = 16;
const REQUEST_FAILED: i64 = -32803;
const METHODS: &str = "completion hover signatureHelp definition declaration typeDefinition implementation references \
    documentHighlight prepareRename rename prepareCallHierarchy documentSymbol semanticTokens/full semanticTokens/range \
    foldingRange selectionRange documentLink inlayHint codeLens";

/// A panic would come back as an internal error, and a hang would exhaust the client's patience.
fn ask_everything(editor: &mut Editor, random: &mut Rng) {
    let places = editor.client.buffer(&editor.uri).places();
    for method in METHODS.split_whitespace() {
        let [start, end] = [(); 2].map(|()| places[random.usize(..places.len())].1);
        let params = json!({
            "textDocument": {"uri": editor.uri},
            "position": start,
            "positions": [start, end],
            "range": {"start": start, "end": end},
            "newName": "renamed",
            "context": (method == "references").then(|| json!({"includeDeclaration": true})),
        });
        if let Err(error) = editor.client.call(&format!("textDocument/{method}"), params) {
            assert_eq!(error["code"], REQUEST_FAILED, "{method} at {start:?}: {error}\n{}", editor.text());
        }
    }
}

#[test]
fn every_request_is_answered_anywhere_in_a_shader_that_is_cut_anywhere() {
    let mut random = Rng::with_seed(7);
    for mut editor in samples() {
        editor.write("float café = 1.0; // 🌅\r\n");
        let whole: Vec<char> = editor.text().chars().collect();
        for _ in 0..CUTS {
            let start = random.usize(..whole.len());
            let end = if random.bool() { whole.len() } else { whole.len().min(start + random.usize(..40)) };
            editor.client.close(&editor.uri);
            editor.client.open_text(&editor.uri, "", &whole[..start].iter().chain(&whole[end..]).collect::<String>());
            ask_everything(&mut editor, &mut random);
        }
    }
}
