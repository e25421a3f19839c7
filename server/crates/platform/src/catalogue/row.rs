use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use enumset::EnumSet;

use super::{Catalogue, GenericParameter, Role, Signature, TypePattern};
use crate::scanner::Scanner;
use crate::{Capabilities, Requirement, Situation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowKind {
    Function,
    Method,
    Field,
    Variable,
    Constant,
    Type,
    /// Members that several types share.
    Trait,
    Namespace,
    Keyword,
    Qualifier,
    Layout,
    Attribute,
    Extension,
    /// A function that is an entry point by its name.
    Entry,
    Alias,
    Family,
}

impl RowKind {
    fn parse(word: &str) -> Result<Self, String> {
        Ok(match word {
            "function" => Self::Function,
            "method" => Self::Method,
            "field" => Self::Field,
            "variable" => Self::Variable,
            "constant" => Self::Constant,
            "type" => Self::Type,
            "trait" => Self::Trait,
            "namespace" => Self::Namespace,
            "keyword" => Self::Keyword,
            "qualifier" => Self::Qualifier,
            "layout" => Self::Layout,
            "attribute" => Self::Attribute,
            "extension" => Self::Extension,
            "entry" => Self::Entry,
            "alias" => Self::Alias,
            "family" => Self::Family,
            _ => return Err(format!("unknown kind of row `{word}`")),
        })
    }
}

/// The keys whose values are kept as text; `docs/catalogue.md` says what each means.
const FACT_KEYS: &[&str] = &[
    "axis", //
    "caps", "device", "domain", "excludes", "has", "implies", "in", "instead", "of", "out",
    "range", "requires", "scalar", "since", "spirv", "stage", "takes", "value", "varies",
];

/// A `key value` line, which holds only `if` its condition does.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub key: &'static str,
    pub value: &'static str,
    pub condition: Option<Requirement>,
}

/// What a row, or one of its overloads, asks. `None` asks nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Checked by the compiler's front end, so in every function, called or not.
    pub needs: Option<Requirement>,
    /// Checked on generated code, so only where an entry point reaches the use.
    pub runs: Option<Requirement>,
    /// Checked, as `needs` is, where the use writes.
    pub writes: Option<Requirement>,
    /// Slang's capabilities; `caps` among the facts has their text.
    pub capabilities: Option<Capabilities>,
    pub facts: Vec<Fact>,
}

impl Conditions {
    pub fn fact(&self, key: &str) -> Option<&'static str> {
        self.facts.iter().find(|fact| fact.key == key).map(|fact| fact.value)
    }

    /// The words of every `key` line, whatever its condition.
    pub fn words(&self, key: &str) -> impl Iterator<Item = &'static str> {
        self.facts
            .iter()
            .filter(move |fact| fact.key == key)
            .flat_map(|fact| fact.value.split_whitespace())
    }

    pub fn facts_in(&self, key: &str, situation: &Situation) -> impl Iterator<Item = &'static str> {
        let holds = move |fact: &&Fact| {
            fact.key == key && fact.condition.as_ref().is_none_or(|it| it.holds(situation))
        };
        self.facts.iter().filter(holds).map(|fact| fact.value)
    }

    fn add(
        &mut self,
        key: &'static str,
        value: &'static str,
        catalogue: &'static Catalogue,
    ) -> Result<(), String> {
        if key == "caps" {
            self.capabilities = Some(Capabilities::parse(value)?);
        }
        let slot = match key {
            "needs" => &mut self.needs,
            "runs" => &mut self.runs,
            "writes" => &mut self.writes,
            _ if FACT_KEYS.contains(&key) => {
                let (value, condition) =
                    value.split_once(" if ").map_or((value, None), |(a, b)| (a, Some(b)));
                let condition = condition.map(|text| catalogue.requirement(text)).transpose()?;
                self.facts.push(Fact { key, value, condition });
                return Ok(());
            }
            _ => return Err(format!("unknown key `{key}`")),
        };
        let added = catalogue.requirement(value)?;
        *slot = Some(slot.as_ref().map_or_else(|| added.clone(), |earlier| earlier.and(&added)));
        Ok(())
    }
}

/// One built-in. Two rows are equal only if they are the same row.
pub struct Row {
    pub catalogue: &'static Catalogue,
    pub kind: RowKind,
    /// With its owner or namespace: `Texture2D.Sample`, `vk::RawBufferLoad`.
    pub path: &'static str,
    pub doc: &'static str,
    pub roles: EnumSet<Role>,
    pub conditions: Conditions,
    pub signatures: Vec<Signature>,
    pub generics: Vec<GenericParameter>,
    /// The type of a value, or the type that a type is another name for.
    pub is: Option<TypePattern>,
    /// The type whose members this type shows as its own.
    pub derefs: Option<TypePattern>,
    /// Names that the members' signatures may use.
    pub lets: Vec<(&'static str, TypePattern)>,
}

impl Row {
    /// As a shader spells it: `Sample`, `vk::RawBufferLoad`.
    pub fn name(&self) -> &'static str {
        self.path.split_once('.').map_or(self.path, |(_, name)| name)
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.roles.contains(role)
    }

    pub fn has_any_role(&self, roles: EnumSet<Role>) -> bool {
        !self.roles.is_disjoint(roles)
    }

    /// Reads the row at the start of `text`.
    pub(super) fn parse(
        catalogue: &'static Catalogue,
        path: &'static str,
        text: &'static str,
    ) -> Result<Self, String> {
        let mut lines = text.lines();
        let mut row = Self {
            catalogue,
            kind: RowKind::parse(
                lines.next().and_then(|header| header.split(' ').next()).unwrap_or_default(),
            )?,
            path,
            doc: "",
            roles: EnumSet::empty(),
            conditions: Conditions::default(),
            signatures: Vec::new(),
            generics: Vec::new(),
            is: None,
            derefs: None,
            lets: Vec::new(),
        };
        for line in lines.take_while(|line| line.starts_with(' ')) {
            row.add_line(line).map_err(|problem| format!("{problem}, in `{}`", line.trim()))?;
        }
        Ok(row)
    }

    fn add_line(&mut self, line: &'static str) -> Result<(), String> {
        let (key, value) = line.trim_start().split_once(' ').ok_or("a key needs a value")?;
        if line.starts_with("    ") {
            let signature =
                self.signatures.last_mut().ok_or("only a `sig` takes indented lines")?;
            return signature.conditions.add(key, value, self.catalogue);
        }
        match key {
            "doc" => self.doc = value,
            "role" => {
                for word in value.split_whitespace() {
                    self.roles |= Role::parse(word)?;
                }
            }
            "sig" => self.signatures.push(Scanner::whole(value, Signature::parse)?),
            "is" => self.is = Some(Scanner::whole(value, TypePattern::parse)?),
            "derefs" => self.derefs = Some(Scanner::whole(value, TypePattern::parse)?),
            "generics" => {
                let parse = |it: &mut Scanner| {
                    it.expect("<").and_then(|()| it.list(">", GenericParameter::parse))
                };
                self.generics = Scanner::whole(value, parse)?;
            }
            "let" => {
                let (name, pattern) =
                    value.split_once(" = ").ok_or("expected `let Name = type`")?;
                self.lets.push((name, Scanner::whole(pattern, TypePattern::parse)?));
            }
            _ => self.conditions.add(key, value, self.catalogue)?,
        }
        Ok(())
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Row {}

impl Hash for Row {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.path)
    }
}
