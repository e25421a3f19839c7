//! Syntax errors that text from outside would mend: a macro that is not defined, or a placeholder.

use smol_str::SmolStr;
use stagelight_model::{ItemId, Site};
use stagelight_platform::Language;
use stagelight_source::{Lexeme, Location, ProblemKind, Span, lexemes, words};
use stagelight_syntax::ast::Item;

use super::{Cause, Judge, MANY_FILES, doubts, is_in_capitals, line_around};

impl Judge<'_, '_> {
    pub(super) fn syntax_errors(&mut self) {
        let program = self.program;
        for problem in program.unit().problems().filter(|it| it.is_malformed()) {
            let Location { file, .. } = &problem.location;
            let is_custom = || {
                let usage =
                    self.census.usage(problem.location.text(), program.language, file.path());
                problem.kind == ProblemKind::UnknownDirective && usage.strays >= MANY_FILES
            };
            match !self.is_strict() && (has_placeholder(file.text()) || is_custom()) {
                true => self.add_gap(Cause::Placeholder, problem.location.clone()),
                false => self.found.malformed_directives.push(problem),
            }
        }
        let lacks_header = program.lacks_header();
        let mut excused: Option<Site> = None;
        for (id, error) in program.syntax_errors() {
            let (item, site) = (program.item(id), Site { item: id, span: error.span });
            // Outside functions, a missing header's macros can stand for anything.
            let is_unknown = lacks_header
                && !is_in_function(item, error.span)
                && self.may_hold_macro(item, error.span);
            if excused.is_some_and(|earlier| follows_from(item, site, earlier)) {
                continue;
            }
            match self.macro_that_hides_c(site).or_else(|| self.cause_of_error(id, error.span)) {
                Some(cause) => self.add_gap(cause, program.locate(site)),
                None if is_unknown => {}
                None => {
                    self.found.syntax_errors.push((site, error));
                    continue;
                }
            }
            excused = Some(site);
        }
    }

    fn macro_that_hides_c(&mut self, error: Site) -> Option<Cause> {
        const ONLY_IN_C: [&str; 8] =
            ["char", "extern", "size_t", "sizeof", "static_assert", "std", "typedef", "union"];
        let origin = self.program.origin(error);
        let places = [Some(origin.location), origin.in_macro.map(|(_, definition)| definition)];
        let (assumption, name) = doubts(self.program).find(|(it, name)| {
            let text = it.location.text();
            Language::of_path(it.location.file.path()).is_none()
                && places.iter().flatten().any(|place| it.location.contains(place))
                && !words::declares_globally(text, name)
                && lexemes(text).iter().any(|it| ONLY_IN_C.contains(&it.text))
        })?;
        self.found.c_code.push(assumption.location.clone());
        Some(Cause::Macro(name.clone()))
    }

    fn cause_of_error(&self, id: ItemId, error: Span) -> Option<Cause> {
        let (program, item) = (self.program, self.program.item(id));
        if self.is_strict() && self.found.gaps.is_empty() {
            return None;
        }
        let statement = statement_around(&item.text, error);
        let text = &item.text[statement.range()];
        // A placeholder before a function keeps all of it from being read as one.
        let starts_astray = || {
            !is_in_function(item, error)
                && has_placeholder(line_around(&item.text, Span::default()))
        };
        let after = item.text.get(error.end as usize..).unwrap_or_default().trim_start();
        let precedes_placeholder = after.split_whitespace().next().is_some_and(has_placeholder);
        if has_placeholder(text)
            || precedes_placeholder
            || has_placeholder(line_around(&item.text, error))
            || starts_astray()
        {
            return Some(Cause::Placeholder);
        }
        let is_from_outside = |word: &str| {
            if is_in_capitals(word) {
                // `UNROLL for` reads as a declaration, but not of `UNROLL`.
                return word.len() > 2 && !is_variable(item, word);
            }
            let usage = self.census.usage(word, program.language, program.path());
            word.contains(|it: char| it.is_uppercase() || it == '_')
                && !words::declares(&item.text, word)
                && (usage.is_build_macro || usage.strays >= MANY_FILES)
        };
        let lexemes = lexemes(text);
        let mut suspects = suspects(&lexemes, (error.start - statement.start) as usize);
        let word = suspects.find(|word| self.is_unknown(word) && is_from_outside(word))?;
        Some(Cause::Macro(SmolStr::new(word)))
    }

    fn is_unknown(&self, word: &str) -> bool {
        let program = self.program;
        !program.globals_named(word).any(|it| program.item(it.item).errors.is_empty())
            && program.catalogue.named(word).next().is_none()
            && program.shaped_type(word).is_none()
    }

    /// Only an initialiser is sure to lie within one statement that no macro began.
    fn may_hold_macro(&self, item: &Item, error: Span) -> bool {
        let lexemes = lexemes(&item.text[statement_around(&item.text, error).range()]);
        let Some(sign) = lexemes.iter().position(|it| it.text == "=") else { return true };
        let mut others = lexemes.iter().enumerate().filter(|(index, _)| index + 1 != sign);
        others.any(|(_, it)| it.is_name && self.is_unknown(it.text))
    }
}

/// The words near an error that could be macros for more than a value, nearest first. They stand
/// where no operand does, and no `=` lies between them and the error.
fn suspects<'a>(lexemes: &[Lexeme<'a>], error: usize) -> impl Iterator<Item = &'a str> {
    let at = lexemes.partition_point(|it| it.end() <= error);
    let before = (0..at).rev().take_while(|&index| lexemes[index].text != "=");
    let nearby = before.chain(at..lexemes.len().min(at + 2));
    let is_operand = |index: usize| {
        let before = index.checked_sub(1).map_or("", |index| lexemes[index].text);
        before == "return" || before.starts_with(|it| "+-*/%=<!&|^~?:.[".contains(it))
    };
    nearby.filter(move |&it| lexemes[it].is_name && !is_operand(it)).map(|it| lexemes[it].text)
}

/// From the start of the error's statement to the end of its line.
fn statement_around(text: &str, error: Span) -> Span {
    const LONGEST: usize = 2_000;
    let (before, after) = text.split_at_checked(error.start as usize).unwrap_or((text, ""));
    let start = before.trim_end().trim_end_matches([';', '{', '}']).rfind([';', '{', '}']);
    let start = start.map_or(0, |index| index + 1).max(before.len().saturating_sub(LONGEST));
    let rest = after.trim_start();
    let end = text.len() - rest.len() + rest.find('\n').unwrap_or(rest.len()).min(LONGEST);
    (text.ceil_char_boundary(start)..text.floor_char_boundary(end)).into()
}

/// Whether a place shares a statement with a syntax error, or names what one may have garbled.
pub fn is_near_syntax_error(item: &Item, place: Span) -> bool {
    let own = || statement_around(&item.text, place);
    item.errors.iter().any(|error| {
        let (own, broken) = (own(), statement_around(&item.text, error.span));
        let is_garbled = |name: &str| {
            item.decls.iter().any(|it| it.name.text == name && broken.contains(it.name.span))
        };
        own.start <= broken.end && broken.start <= own.end
            || !is_in_function(item, error.span) && item.slice(own).contains("return")
            || lexemes(item.slice(own)).iter().any(|it| it.is_name && is_garbled(it.text))
    })
}

fn is_variable(item: &Item, word: &str) -> bool {
    let is_mended = |name: Span| {
        item.errors.iter().any(|it| statement_around(&item.text, it.span).contains(name))
    };
    item.decls.iter().any(|decl| decl.name.text == word && !is_mended(decl.name.span))
}

/// Whether the parser may still be astray from an earlier error.
fn follows_from(item: &Item, error: Site, earlier: Site) -> bool {
    let between = Span::new(earlier.span.start, error.span.start.max(earlier.span.start));
    let is_same_line = || !item.text.get(between.range()).unwrap_or_default().contains('\n');
    let is_outside = || !is_in_function(item, earlier.span) && !is_in_function(item, error.span);
    error.item == earlier.item && (is_outside() || is_same_line())
}

fn is_in_function(item: &Item, error: Span) -> bool {
    let mut bodies = item.decls.iter().filter_map(|decl| decl.as_function()?.body);
    bodies.any(|body| item[body].span.start < error.start && error.start <= item[body].span.end)
}

/// `${name}`, `$name`, `{{name}}`, `{% if %}`, `@name`, `@1`, or `%name` where no remainder can be meant.
fn has_placeholder(text: &str) -> bool {
    let lexemes = lexemes(text);
    let texts =
        |index: usize| [0, 1, 2, 3].map(|it| lexemes.get(index + it).map_or("", |it| it.text));
    let is_name = |index: usize| lexemes.get(index).is_some_and(|it| it.is_name);
    let touches_next =
        |index: usize| lexemes.get(index + 1).is_some_and(|it| it.start == lexemes[index].end());
    let follows_operand = |index: usize| {
        let Some(before) = index.checked_sub(1) else { return false };
        let is_defined = before > 0 && lexemes[before - 1].text == "define";
        let ends_operand = |it: char| it.is_alphanumeric() || "_.)]".contains(it);
        !lexemes[index].starts_line && !is_defined && lexemes[before].text.ends_with(ends_operand)
    };
    (0..lexemes.len()).filter(|&index| touches_next(index)).any(|index| match texts(index) {
        ["$", "{" | "(", ..]
        | ["{", "%", ..]
        | ["%", "{", ..]
        | ["<", "%" | "%=", ..]
        | ["{", "{", _, "}"] => true,
        ["$" | "@", next, ..] => next.starts_with(|it: char| it.is_alphanumeric() || it == '_'),
        ["%", ..] => is_name(index + 1) && !follows_operand(index),
        _ => false,
    })
}
