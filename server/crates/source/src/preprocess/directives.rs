use std::sync::Arc;

use smol_str::SmolStr;
use stagelight_platform::host::matches;

use super::assumptions::Conditional;
use super::condition::{Fault, evaluate};
use super::expand::Context;
use super::lexer::{Kind, Token, spell};
use super::pass::Pass;
use super::predefined::may_be_predefined;
use super::table::{Binding, Key};
use super::{ExtensionBehavior, ExtensionDirective, Limited, Macro};
use crate::{MAX_MACRO_NESTING, ProblemKind, Span, links};

/// What a directive does to the lines after it.
#[derive(PartialEq, Eq)]
enum Lines {
    Active,
    Inactive,
}

impl Pass<'_, '_> {
    /// Runs the directive at the cursor, and moves to the start of the next active line.
    pub(super) fn directive(&mut self) -> Limited {
        self.chunker.renumbered.clear();
        while self.run_directive()? == Lines::Inactive && self.skip_branch() {}
        self.skip_other_sections()
    }

    fn run_directive(&mut self) -> Limited<Lines> {
        let start = self.cursor.offset as u32;
        self.cursor.offset += 1;
        let mut lines = Lines::Active;
        if let Some(name) = self.cursor.token() {
            let head = Span::new(start, name.site.end);
            match name.text.as_str() {
                "define" => self.define(head),
                "pragma" if let Some(pragma) = self.bundlers_pragma() => self.bundle(&pragma)?,
                "include" | "include_next" => self.include_directive(head)?,
                "include_with_pragmas" if self.has_unity_directives() => {
                    self.include_directive(head)?
                }
                "define_for_platform_compiler" if self.has_unity_directives() => {}
                _ if self.is_applications_include(&name) => self.include_directive(head)?,
                _ => {
                    let operands = self.cursor.tokens();
                    let whole = operands.last().map_or(head, |last| head.cover(last.site));
                    match self.section_opened_by(&name, &operands) {
                        Some(section) => self.enter_section(&section),
                        None => lines = self.run_with_operands(&name, operands, whole)?,
                    }
                }
            }
        }
        self.cursor.skip_line();
        self.cursor.skip_line_break();
        Ok(lines)
    }

    fn has_unity_directives(&self) -> bool {
        self.run.compiler.options.host.is_some_and(|host| host.shaderlab.is_some())
    }

    /// Where GLSL has no `#include`, applications bring their own. Moves to the path.
    fn is_applications_include(&mut self, name: &Token) -> bool {
        let mut ahead = self.cursor;
        let word = if name.is("pragma") { ahead.token() } else { Some(name.clone()) };
        ahead.skip_blanks();
        let is_optional = word.as_ref().is_some_and(|word| word.text.ends_with("_optional"));
        let is_include = self.dialect().has_version_directive
            && word.is_some_and(|word| links::is_include_word(&word.text))
            && matches!(ahead.peek(), Some(b'"' | b'<'))
            && (!is_optional || self.can_include(&ahead.text[ahead.offset..]));
        if is_include {
            self.cursor = ahead;
        }
        is_include
    }

    fn run_with_operands(
        &mut self,
        name: &Token,
        operands: Vec<Token>,
        whole: Span,
    ) -> Limited<Lines> {
        match name.text.as_str() {
            "if" | "ifdef" | "ifndef" => {
                self.conditionals.push(Conditional::new(whole, self.output.problems.len()));
                return self.branch(&name.text, operands, whole);
            }
            "elif" | "else" => return self.branch(&name.text, operands, whole),
            "endif" => self.end_conditional(whole),
            "undef" => self.undefine(&operands, whole),
            "error" => self.report_if_certain(
                ProblemKind::ErrorDirective,
                whole,
                format!("#error {}", spell(&operands)),
            ),
            "warning" => self.report_if_certain(
                ProblemKind::WarningDirective,
                whole,
                format!("#warning {}", spell(&operands)),
            ),
            "pragma" => self.pragma(&operands),
            "line" => self.line(operands, whole)?,
            "version" => self.version(&operands, whole),
            "extension" => self.extension(&operands, whole),
            "language" | "lang" if self.dialect().has_language_directive => {
                let year = spell(&operands).rsplit(' ').next().and_then(|it| it.parse().ok());
                self.record.language = Some(year.unwrap_or(0))
            }
            _ if name.kind == Kind::Number => {}
            word if self.is_placeholder(word) => {
                self.write(Key::MISSING_INCLUDE, Some(Binding::Mark(0)))
            }
            unknown => self.report(
                ProblemKind::UnknownDirective,
                name.site,
                format!("unknown directive `#{unknown}`"),
            ),
        }
        Ok(Lines::Active)
    }

    fn is_placeholder(&self, directive: &str) -> bool {
        let host = self.run.compiler.options.host;
        host.is_some_and(|host| host.placeholders.iter().any(|own| matches(own, directive)))
    }

    fn define(&mut self, head: Span) {
        match Macro::parse(self.file, &mut self.cursor) {
            Ok(definition) => {
                let is_provisional = self.note_definition(&definition);
                let definition = Arc::new(Macro { is_provisional, ..definition });
                self.output.macros.push(definition.clone());
                self.write(definition.key, Some(Binding::Macro(definition)));
            }
            Err(message) => self.report(
                ProblemKind::Malformed,
                Span::new(head.start, self.cursor.offset as u32),
                message,
            ),
        }
    }

    fn undefine(&mut self, operands: &[Token], whole: Span) {
        if let Some(name) = self.macro_name(operands, "undef", whole)
            && self.is_defined(name)
        {
            self.write(
                Key::of_name(&name.text),
                may_be_predefined(&name.text).then_some(Binding::Hidden),
            );
        }
    }

    fn macro_name<'t>(
        &mut self,
        operands: &'t [Token],
        directive: &str,
        whole: Span,
    ) -> Option<&'t Token> {
        let name = operands.first().filter(|name| name.kind == Kind::Name);
        if name.is_none() {
            self.report(
                ProblemKind::Malformed,
                whole,
                format!("`#{directive}` needs a macro's name"),
            );
        }
        name
    }

    fn branch(&mut self, directive: &str, operands: Vec<Token>, whole: Span) -> Limited<Lines> {
        let Some(mut conditional) = self.conditionals.pop() else {
            self.report(
                ProblemKind::Malformed,
                whole,
                format!("`#{directive}` has no `#if` before it"),
            );
            return Ok(Lines::Active);
        };
        if conditional.has_else {
            self.report(
                ProblemKind::Malformed,
                whole,
                format!("`#{directive}` cannot follow `#else`"),
            );
        }
        let may_be_guard =
            directive == "ifndef" || operands.first().is_some_and(|first| first.is("!"));
        if !conditional.has_taken_branch && directive != "else" {
            self.note_tests(&operands, &mut conditional);
        }
        let is_taken = !conditional.has_taken_branch
            && match directive {
                "else" => true,
                "if" | "elif" => self.condition(operands, whole)?,
                _ => {
                    self.macro_name(&operands, directive, whole)
                        .is_some_and(|name| self.is_defined(name))
                        == (directive == "ifdef")
                }
            };
        self.has_failed_guard |= may_be_guard && !is_taken;
        conditional.has_taken_branch |= is_taken;
        conditional.has_else |= directive == "else";
        self.conditionals.push(conditional);
        Ok(if is_taken { Lines::Active } else { Lines::Inactive })
    }

    fn condition(&mut self, operands: Vec<Token>, whole: Span) -> Limited<bool> {
        let differed_for = self.record.differs_for;
        let outcome = self.evaluate(operands.clone())?;
        // `__SHADER_TARGET_MINOR >= 6` reads ten values, and has two outcomes.
        let suspects = self.record.differs_for - differed_for;
        let (compiler, uses) = (self.run.compiler, self.output.macro_uses.len());
        let mut differs_for = differed_for;
        for target in suspects {
            self.run.compiler = compiler.for_target(target);
            differs_for.extend((self.evaluate(operands.clone())? != outcome).then_some(target));
        }
        (self.run.compiler, self.record.differs_for) = (compiler, differs_for);
        self.output.macro_uses.truncate(uses);
        match outcome {
            Ok(holds) => Ok(holds),
            Err(Fault::TooDeep) => {
                self.limit(whole, format!("the condition nests more than {MAX_MACRO_NESTING} deep"))
            }
            Err(Fault::Malformed(message)) => {
                self.report_if_certain(ProblemKind::Malformed, whole, message);
                Ok(false)
            }
        }
    }

    fn evaluate(&mut self, operands: Vec<Token>) -> Limited<Result<bool, Fault>> {
        let expanded = self.expand_in_directive(operands, Context::Condition)?;
        Ok(evaluate(&expanded, self.dialect().has_clang_preprocessor))
    }

    /// Moves to the `#` of the directive that ends an inactive branch, if there is one.
    fn skip_branch(&mut self) -> bool {
        let start = self.cursor.offset;
        let mut depth = 0;
        let end = loop {
            let line_start = self.cursor.offset;
            self.cursor.skip_blanks();
            match self.directive_name().as_deref() {
                Some("if" | "ifdef" | "ifndef") => depth += 1,
                Some("elif" | "else" | "endif") if depth == 0 => break line_start,
                Some("endif") => depth -= 1,
                _ => {}
            }
            self.cursor.skip_line();
            if !self.cursor.skip_line_break() {
                break self.cursor.offset;
            }
        };
        if start < end {
            self.output.inactive.push(self.locate((start..end).into()));
            self.conditionals
                .last_mut()
                .into_iter()
                .for_each(|it| it.skipped.push((start..end).into()));
        }
        self.cursor.peek().is_some()
    }

    fn directive_name(&self) -> Option<SmolStr> {
        let mut ahead = self.cursor;
        ahead.offset += (ahead.peek()? == b'#').then_some(1)?;
        Some(ahead.token()?.text)
    }

    pub(super) fn close_conditionals(&mut self) {
        if let Some(unclosed) = self.conditionals.pop() {
            self.report(
                ProblemKind::Malformed,
                unclosed.opening,
                "this conditional is never closed by `#endif`",
            );
        }
    }

    pub(super) fn pragma(&mut self, operands: &[Token]) {
        match operands {
            [name, ..] if name.is("once") => self.include_only_once(),
            [name, _, order, ..]
                if name.is("pack_matrix")
                    && self.dialect().has_pack_matrix_pragma
                    && (order.is("row_major") || order.is("column_major")) =>
            {
                self.choose_matrix_order(order.is("row_major"));
            }
            [name, _, stage, ..] if name.is("shader_stage") => {
                self.record.pragma_stage = self.record.pragma_stage.or(stage.text.parse().ok());
                self.run.compiler = self.record.tell(self.run.compiler);
            }
            _ => {}
        }
    }

    /// Moves `__LINE__` only: findings stay at the lines that an editor shows.
    fn line(&mut self, operands: Vec<Token>, whole: Span) -> Limited {
        let operands = self.expand_in_directive(operands, Context::Condition)?;
        if let Some(next) = operands.first().and_then(|number| number.text.parse::<u32>().ok()) {
            self.line_shift = i64::from(next) - (self.file.line_of(whole.end) as i64 + 2);
        }
        Ok(())
    }

    fn version(&mut self, operands: &[Token], whole: Span) {
        match spell(operands).parse() {
            Ok(version) => {
                self.record.version =
                    self.record.version.take().or(Some((version, self.locate(whole))));
                self.run.compiler = self.record.tell(self.run.compiler);
            }
            Err(message) if self.dialect().has_version_directive => {
                self.report(ProblemKind::Malformed, whole, message)
            }
            Err(_) => {}
        }
    }

    fn extension(&mut self, operands: &[Token], whole: Span) {
        let words: Vec<_> = operands.iter().map(|token| token.text.as_str()).collect();
        let (name, behavior) = match words[..] {
            [name, ":", "require", ..] => (name, ExtensionBehavior::Require),
            [name, ":", "enable", ..] => (name, ExtensionBehavior::Enable),
            [name, ":", "warn", ..] => (name, ExtensionBehavior::Warn),
            [name, ":", "disable", ..] => (name, ExtensionBehavior::Disable),
            _ if !self.dialect().has_version_directive => return,
            _ => {
                let message = "`#extension` needs a name, a colon, and `require`, `enable`, `warn` or `disable`";
                return self.report(ProblemKind::Malformed, whole, message);
            }
        };
        self.record.extensions.push(ExtensionDirective {
            name: name.into(),
            behavior,
            location: self.locate(whole),
        });
    }
}
