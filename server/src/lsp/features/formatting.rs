//! Formats a document with the user's `clang-format`.

use std::io::{Seek, Write};
use std::process::Command;

use anyhow::{Context, ensure};
use stagelight_source::SourceFile;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{FormattingOptions, Range, TextEdit, Url};

use super::refusal;
use crate::compilers::process::{self, TIME_LIMIT};
use crate::lsp::actions::changed_lines;
use crate::lsp::server::Server;
use crate::lsp::task::Task;

const STYLE_FILES: [&str; 2] = [".clang-format", "_clang-format"];

/// The whole document where there is no `range`.
pub async fn format(
    server: &Server,
    uri: &Url,
    range: Option<Range>,
    options: FormattingOptions,
) -> Result<Option<Vec<TextEdit>>> {
    let edits = server.on_revision(uri, move |task, revision| {
        let text = formatted(task, &revision.file, range, &options).map_err(|error| refusal(format!("{error:#}")))?;
        Ok(Some(changed_lines(&revision.file, &text).iter().map(|edit| task.text_edit(edit)).collect()))
    });
    edits.await
}

fn formatted(
    task: &Task,
    file: &SourceFile,
    range: Option<Range>,
    options: &FormattingOptions,
) -> anyhow::Result<String> {
    let program = process::find_program("clang-format", task.settings().program("clangFormat").as_deref()).context(
        "Formatting needs clang-format; install it, or name it in the setting `stagelight.programs.clangFormat`",
    )?;
    let mut command = Command::new(program);
    // It picks a language by extension, and would take `.cs` for C#.
    command.arg("--assume-filename").arg(file.path().with_added_extension("cpp"));
    command.arg(format!("--style={}", style(file, options)));
    if let Some(span) = range.map(|range| task.span(file, range)) {
        command.args([format!("--offset={}", span.start), format!("--length={}", span.len())]);
    }
    let mut input = tempfile::tempfile()?;
    input.write_all(file.text().as_bytes())?;
    input.rewind()?;
    let finished = process::run_with_input(command, input.into(), TIME_LIMIT)?;
    ensure!(finished.status.success(), "clang-format failed: {}", finished.stderr.trim());
    let is_whole = (finished.stdout.len() as u64) < process::MAX_OUTPUT_BYTES;
    ensure!(is_whole, "The document is too large to format");
    // A file that `.clang-format-ignore` names gives no output at all.
    Ok(if finished.stdout.is_empty() { file.text().to_owned() } else { finished.stdout })
}

/// The project's, or else one that follows the editor's indentation and keeps includes in their order.
fn style(file: &SourceFile, options: &FormattingOptions) -> String {
    if file.path().ancestors().skip(1).any(|folder| STYLE_FILES.iter().any(|name| folder.join(name).is_file())) {
        return "file".to_owned();
    }
    let (width, tabs) = (options.tab_size, if options.insert_spaces { "Never" } else { "ForIndentation" });
    format!("{{BasedOnStyle: Microsoft, SortIncludes: false, IndentWidth: {width}, TabWidth: {width}, UseTab: {tabs}}}")
}
