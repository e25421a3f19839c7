//! Direct3D 12's root signatures, which HLSL writes as a string.

mod words;

use std::iter::Peekable;
use std::vec::IntoIter;

use words::{Clause, Place, Value};

/// Registers that the signature binds.
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub class: char,
    pub space: u32,
    pub first: u32,
    pub last: u32,
    /// The `PIXEL` of `SHADER_VISIBILITY_PIXEL`, in capitals. `None` for every stage.
    pub visibility: Option<String>,
    /// It is a root descriptor, which is only an address.
    pub is_address: bool,
}

#[derive(Debug, PartialEq)]
pub struct Fault {
    pub message: String,
    /// The word that is out of place, and those that could stand there.
    pub word: String,
    pub known: Vec<String>,
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self { message, word: String::new(), known: Vec::new() }
    }
}

pub fn parse(text: &str) -> Result<Vec<Range>, Fault> {
    let mut parser = Parser { tokens: tokens(text).into_iter().peekable(), ranges: Vec::new() };
    let mut has_flags = false;
    while let Some(word) = parser.tokens.next() {
        if word.eq_ignore_ascii_case("RootFlags") {
            if std::mem::replace(&mut has_flags, true) {
                return Err(Fault::from("`RootFlags` stands twice".to_owned()));
            }
            parser.expect("(")?;
            parser.value(Value::Flags(words::ROOT_FLAGS))?;
            parser.expect(")")?;
        } else {
            parser.clause(words::clause(word, Place::Root).ok_or_else(|| no_clause(word))?)?;
        }
        if parser.tokens.peek().is_some() {
            parser.expect(",")?;
        }
    }
    Ok(parser.ranges)
}

const SIGNS: [char; 5] = ['(', ')', ',', '=', '|'];

fn tokens(text: &str) -> Vec<&str> {
    let pieces = text.split_whitespace().flat_map(|it| it.split_inclusive(SIGNS));
    let parts =
        pieces.flat_map(|it| <[&str; 2]>::from(it.split_at(it.trim_end_matches(SIGNS).len())));
    // A backslash continues the string on the next line.
    parts.filter(|it| !it.is_empty() && *it != "\\").collect()
}

fn no_clause(word: &str) -> Fault {
    let names = words::CLAUSES.iter().filter(|it| it.place == Place::Root).map(|it| it.name);
    unexpected(word, "a parameter", names.chain(["RootFlags"]).map(String::from).collect())
}

fn unexpected(word: &str, wanted: &str, known: Vec<String>) -> Fault {
    let found = if word.is_empty() { "its end".into() } else { format!("`{word}`") };
    Fault { message: format!("expected {wanted}, found {found}"), word: word.into(), known }
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<&'a str>>,
    ranges: Vec<Range>,
}

impl<'a> Parser<'a> {
    /// Empty at the end.
    fn next(&mut self) -> &'a str {
        self.tokens.next().unwrap_or_default()
    }

    fn expect(&mut self, sign: &str) -> Result<(), Fault> {
        let word = self.next();
        if word == sign { Ok(()) } else { Err(unexpected(word, &format!("`{sign}`"), Vec::new())) }
    }

    fn clause(&mut self, clause: &Clause) -> Result<(), Fault> {
        let (name, earlier) = (clause.name, self.ranges.len());
        let (mut register, mut given) = (None, Vec::<(&str, &str)>::new());
        self.expect("(")?;
        loop {
            let word = self.next();
            let key = clause.keys().find(|(key, _)| key.eq_ignore_ascii_case(word));
            let inner = words::clause(word, Place::Table).filter(|_| clause.class.is_none());
            match (key, inner, clause.class.zip(register_of(word))) {
                (Some((key, _)), ..) if given.iter().any(|it| it.0 == key) => {
                    return Err(format!("`{name}` has `{key}` twice").into());
                }
                (Some((key, value)), ..) => {
                    self.expect("=")?;
                    given.push((key, self.value(value)?));
                }
                (_, Some(inner), _) => self.clause(inner)?,
                (.., Some((class, (own, number)))) if own == class && register.is_none() => {
                    register = Some(number);
                }
                (.., Some((class, _))) => {
                    return Err(
                        format!("`{name}` takes one `{class}` register, not `{word}`").into()
                    );
                }
                _ => {
                    let known = clause.keys().map(|it| it.0.to_owned()).collect();
                    return Err(unexpected(word, &format!("a part of `{name}`"), known));
                }
            }
            if self.tokens.next_if_eq(&",").is_none() {
                self.expect(")")?;
                return self.finish(clause, register, &given, earlier);
            }
        }
    }

    /// A table's own ranges follow the `earlier` ones.
    fn finish(
        &mut self,
        clause: &Clause,
        register: Option<u32>,
        given: &[(&str, &str)],
        earlier: usize,
    ) -> Result<(), Fault> {
        let value = |key: &str| given.iter().find(|it| it.0 == key).map(|it| it.1);
        let number = |key, default| value(key).map_or(Some(default), |it| it.parse::<u32>().ok());
        if let Some(class) = clause.class {
            let first =
                register.ok_or_else(|| format!("`{}` needs a `{class}` register", clause.name))?;
            if let Some(key) = clause.required.filter(|key| value(key).is_none()) {
                return Err(format!("`{}` needs `{key}`", clause.name).into());
            }
            let last = match number("numDescriptors", 1) {
                Some(0) => return Err(Fault::from("a range needs a descriptor".to_owned())),
                Some(count) => first.saturating_add(count - 1),
                None => u32::MAX,
            };
            let (space, is_address) = (number("space", 0).unwrap_or(0), clause.is_address);
            self.ranges.push(Range { class, space, first, last, visibility: None, is_address });
        }
        let own = &mut self.ranges[earlier..];
        if own.iter().any(|it| it.class == 's') && own.iter().any(|it| it.class != 's') {
            return Err(Fault::from(
                "a table cannot hold both samplers and other resources".to_owned(),
            ));
        }
        let stage = value("visibility").and_then(|it| it.rsplit('_').next());
        let stage = stage.map(str::to_ascii_uppercase).filter(|it| it != "ALL");
        own.iter_mut().for_each(|it| it.visibility.clone_from(&stage));
        Ok(())
    }

    /// Its first word.
    fn value(&mut self, value: Value) -> Result<&'a str, Fault> {
        let first = self.next();
        let mut word = first;
        loop {
            let known = value.words();
            if !known.iter().any(|it| it.eq_ignore_ascii_case(word)) && !value.takes_number(word) {
                return Err(unexpected(word, value.noun(), known));
            } else if !matches!(value, Value::Flags(_)) || self.tokens.next_if_eq(&"|").is_none() {
                return Ok(first);
            }
            word = self.next();
        }
    }
}

fn register_of(word: &str) -> Option<(char, u32)> {
    let class = word.chars().next().filter(|it| "btus".contains(*it))?;
    Some((class, word[1..].parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_its_visibility_to_its_ranges() {
        let text = "RootFlags(0), cbv(b2, space=1), DescriptorTable(SRV(t4, numDescriptors = 3), \
            UAV(u0, numDescriptors = unbounded), visibility = SHADER_VISIBILITY_PIXEL),";
        let ranges = parse(text).unwrap();
        let ranges: Vec<_> = ranges
            .iter()
            .map(|it| (it.class, it.space, it.first, it.last, it.visibility.as_deref()))
            .collect();
        let pixel = Some("PIXEL");
        assert_eq!(
            ranges,
            [('b', 1, 2, 2, None), ('t', 0, 4, 6, pixel), ('u', 0, 0, u32::MAX, pixel)]
        );
    }

    #[test]
    fn no_beginning_of_a_clause_passes() {
        let text = "DescriptorTable(SRV(t0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE), é)";
        assert!(text.char_indices().skip(1).all(|(end, _)| parse(&text[..end]).is_err()));
    }
}
