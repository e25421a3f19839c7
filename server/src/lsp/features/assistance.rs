//! Hover, signature help, inlay hints and code lenses.

use serde_json::json;
use stagelight_ide as ide;
use stagelight_source::Location;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::markdown;
use crate::lsp::server::Server;

const LABEL_OFFSETS: &str = "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport";

pub async fn hover(server: &Server, params: HoverParams) -> Result<Option<Hover>> {
    let hover = server.at_cursor(params.text_document_position_params, |task, analysis, at| {
        Ok(ide::hover(analysis, at).map(|hover| Hover {
            contents: HoverContents::Markup(markdown(hover.markdown)),
            range: Some(task.range(&at.file, hover.span)),
        }))
    });
    hover.await
}

pub async fn signature_help(server: &Server, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
    let help = server.at_cursor(params.text_document_position_params, |task, analysis, at| {
        let takes_offsets = task.features.has(LABEL_OFFSETS);
        Ok(ide::signature_help(analysis, at).map(|help| SignatureHelp {
            active_signature: Some(help.active as u32),
            active_parameter: Some(help.overloads[help.active].active as u32),
            signatures: help.overloads.into_iter().map(|overload| signature(overload, takes_offsets)).collect(),
        }))
    });
    help.await
}

fn signature(overload: ide::Overload, takes_offsets: bool) -> SignatureInformation {
    let offset = |bytes: usize| overload.label[..bytes].encode_utf16().count() as u32;
    let parameter = |span: &std::ops::Range<usize>| ParameterInformation {
        label: match takes_offsets {
            true => ParameterLabel::LabelOffsets([offset(span.start), offset(span.end)]),
            false => ParameterLabel::Simple(overload.label[span.clone()].to_owned()),
        },
        documentation: None,
    };
    SignatureInformation {
        parameters: Some(overload.parameters.iter().map(parameter).collect()),
        active_parameter: Some(overload.active as u32),
        documentation: Some(overload.documentation)
            .filter(|it| !it.is_empty())
            .map(|it| Documentation::MarkupContent(markdown(it))),
        label: overload.label,
    }
}

pub async fn inlay_hints(server: &Server, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
    let hints = server.on_document(&params.text_document.uri, move |task, document| {
        let range = Location::new(&document.file, task.span(&document.file, params.range));
        let hint = |hint: ide::Hint| InlayHint {
            position: task.position(&document.file, hint.offset),
            label: hint.label.into(),
            kind: hint.is_parameter.then_some(InlayHintKind::PARAMETER),
            tooltip: hint.tooltip.map(|text| markdown(text).into()),
            padding_left: Some(!hint.is_parameter),
            padding_right: Some(hint.is_parameter),
            text_edits: None,
            data: None,
        };
        Ok(Some(ide::inlay_hints(&document.analysis, &range).into_iter().map(hint).collect()))
    });
    hints.await
}

pub async fn code_lenses(server: &Server, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
    let arguments = Some(vec![json!(params.text_document.uri)]);
    let lenses = server.on_document(&params.text_document.uri, move |task, document| {
        let lens = |lens: ide::Lens| CodeLens {
            range: task.range(&document.file, lens.span),
            command: Some(Command::new(lens.title, "stagelight.showRequirements".into(), arguments.clone())),
            data: None,
        };
        Ok(Some(ide::lenses(&document.analysis, &document.file).into_iter().map(lens).collect()))
    });
    lenses.await
}
