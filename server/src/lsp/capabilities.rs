//! What the client can do, and what the server offers in return.

use serde_json::Value;
use stagelight_source::Encoding;
use tower_lsp::lsp_types::*;

use super::actions;

pub struct ClientFeatures {
    pub encoding: Encoding,
    declared: Value,
}

impl ClientFeatures {
    pub fn new(capabilities: &ClientCapabilities) -> Self {
        let mut encodings = capabilities.general.iter().flat_map(|general| &general.position_encodings).flatten();
        let encoding =
            if encodings.any(|it| *it == PositionEncodingKind::UTF8) { Encoding::Utf8 } else { Encoding::Utf16 };
        Self { encoding, declared: serde_json::json!(capabilities) }
    }

    /// Findings depend on other files, so pulling is right only for a client that can be told to pull again.
    pub fn pulls_diagnostics(&self) -> bool {
        self.declared.pointer("/textDocument/diagnostic").is_some() && self.has("/workspace/diagnostic/refreshSupport")
    }

    pub fn watches_files(&self) -> bool {
        self.has("/workspace/didChangeWatchedFiles/dynamicRegistration")
    }

    /// Whether the capability at a JSON pointer, such as `/workspace/applyEdit`, is `true`.
    pub fn has(&self, pointer: &str) -> bool {
        self.declared.pointer(pointer) == Some(&Value::Bool(true))
    }
}

pub fn offered(client: &ClientFeatures) -> ServerCapabilities {
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            _ => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        })),
        diagnostic_provider: client.pulls_diagnostics().then(|| {
            DiagnosticServerCapabilities::Options(DiagnosticOptions {
                identifier: Some("stagelight".into()),
                inter_file_dependencies: true,
                ..Default::default()
            })
        }),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR_REWRITE, actions::FIX_ALL]),
            ..Default::default()
        })),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: None,
        }),
        ..super::features::capabilities()
    }
}
