//! Builds a use of a built-in from one of its own signatures.

use std::fmt::Write;

use stagelight_platform::catalogue::{Bound, Direction, GenericParameter, Parameter, Signature, TypePattern};
use stagelight_platform::{Capabilities, Catalogue, Row, RowKind, Stage};

/// One line of globals and one of statements, which read and add to `float acc`.
#[derive(Clone)]
pub struct Probe {
    pub row: &'static Row,
    pub signature: &'static Signature,
    pub globals: String,
    pub statements: String,
}

struct Builder {
    catalogue: &'static Catalogue,
    /// Keeps the names of different probes apart.
    prefix: String,
    bindings: Vec<(&'static str, TypePattern)>,
    globals: String,
    statements: String,
}

fn named(name: &'static str) -> TypePattern {
    TypePattern::Named(name, Vec::new())
}

impl Probe {
    /// A probe of each overload whose types can be spelled.
    pub fn all_of(row: &'static Row, number: usize) -> Vec<Self> {
        let build = |(index, signature)| Self::new(row, signature, format!("p{number}_{index}"));
        row.signatures.iter().enumerate().filter_map(build).collect()
    }

    fn new(row: &'static Row, signature: &'static Signature, prefix: String) -> Option<Self> {
        let (bindings, globals, statements) = Default::default();
        let mut builder = Builder { catalogue: row.catalogue, prefix, bindings, globals, statements };
        let receiver = match row.path.split_once('.') {
            Some((owner, _)) => Some(builder.receiver(owner, signature.is_static)?),
            None => None,
        };
        builder.bind(&signature.generics, if row.conditions.fact("role").is_some() { "Load" } else { "float" });
        let arguments: Option<Vec<_>> = signature.parameters.iter().map(|it| builder.argument(it)).collect();
        let arguments = arguments?;
        let call = match (receiver, row.name()) {
            (Some(receiver), "operator[]") => format!("{receiver}[{}]", arguments.join(", ")),
            (Some(receiver), name) => format!("{receiver}.{name}({})", arguments.join(", ")),
            (None, name) => format!("{name}({})", arguments.join(", ")),
        };
        builder.keep(&signature.returns, &call);
        for (parameter, argument) in signature.parameters.iter().zip(&arguments) {
            if parameter.direction == Direction::Out {
                builder.keep(&parameter.ty, argument);
            }
        }
        Some(Self { row, signature, globals: builder.globals, statements: format!("{{ {}}}", builder.statements) })
    }

    pub fn capabilities(&self) -> Capabilities {
        let sets =
            [&self.row.conditions, &self.signature.conditions].into_iter().filter_map(|it| it.capabilities.as_ref());
        sets.fold(Capabilities::anything().clone(), |joined, set| joined.join(set))
    }
}

impl Builder {
    fn bind(&mut self, generics: &[GenericParameter], unbounded: &'static str) {
        for generic in generics {
            let value = match (generic.bound, &generic.default, generic.name) {
                (Some(Bound::Integer), ..) => named("uint"),
                (Some(_), ..) => named("float"),
                (_, Some(default), _) => default.clone(),
                (_, _, "N" | "M" | "K" | "R" | "C") => TypePattern::Number(3),
                _ => named(unbounded),
            };
            self.bindings.push((generic.name, value));
        }
    }

    /// A value of the first type that has the owner's members, 2D where there is a choice.
    fn receiver(&mut self, owner: &str, is_static: bool) -> Option<String> {
        let catalogue = self.catalogue;
        let has_members = |ty: &&'static Row| {
            ty.kind == RowKind::Type
                && !ty.has_role("interface")
                && catalogue.owners(ty).iter().any(|it| it.path == owner)
        };
        let ty = catalogue.rows().filter(has_members).min_by_key(|ty| (!ty.path.ends_with("2D"), ty.path.len()))?;
        self.bind(&ty.generics, "uint");
        self.bindings.extend(catalogue.owners(ty).iter().flat_map(|it| it.lets.clone()));
        let arguments = ty.generics.iter().take(1).filter(|it| it.default != Some(named("unknown")));
        let pattern = TypePattern::Named(ty.path, arguments.map(|it| named(it.name)).collect());
        self.bindings.push(("Self", pattern.clone()));
        if is_static { self.spell(&pattern) } else { self.variable(&pattern) }
    }

    fn spell(&self, pattern: &TypePattern) -> Option<String> {
        let TypePattern::Named(name, arguments) = pattern else {
            return matches!(pattern, TypePattern::Number(_)).then(|| pattern.to_string());
        };
        if let Some((_, bound)) = self.bindings.iter().find(|(key, _)| key == name) {
            return self.spell(bound);
        }
        if let Some(family) = self.catalogue.find(RowKind::Family, name) {
            return family.conditions.words("of").next().map(str::to_owned);
        }
        let spelled = arguments.iter().map(|argument| self.spell(argument)).collect::<Option<Vec<_>>>()?;
        match (*name, &spelled[..]) {
            ("unknown", _) => None,
            ("RayQuery", _) => Some("RayQuery<0>".to_owned()),
            ("like", [scalar, _]) => Some(scalar.clone()),
            ("element", [whole]) => Some(whole.trim_end_matches(char::is_numeric).to_owned()),
            ("vector" | "matrix", [scalar, sizes @ ..]) => Some(format!("{scalar}{}", sizes.join("x"))),
            ("pointer", [target]) => Some(format!("Ptr<{target}>")),
            (_, []) => Some((*name).to_owned()),
            _ => Some(format!("{name}<{}>", spelled.join(", "))),
        }
    }

    /// The subscripts that lead from a scalar, vector or matrix to its first number.
    fn first_number(&self, ty: &str) -> Option<&'static str> {
        let is_scalar = |stem: &str| {
            self.catalogue.find(RowKind::Type, stem).is_some_and(|it| it.conditions.fact("scalar").is_some())
        };
        let shapes = [(0, ""), (1, "[0]"), (3, "[0][0]")].into_iter();
        shapes.filter(|(cut, _)| ty.len() > *cut).find(|(cut, _)| is_scalar(&ty[..ty.len() - cut])).map(|shape| shape.1)
    }

    fn variable(&mut self, pattern: &TypePattern) -> Option<String> {
        let (ty, name) = (self.spell(pattern)?, self.fresh_name());
        if ["Texture", "Sampler", "Buffer", "Structure", "Subpass", "Ptr<"].iter().any(|part| ty.contains(part)) {
            write!(self.globals, "uniform {ty} {name}; ").unwrap();
        } else if ty.starts_with("Atomic<") {
            return Some(self.in_buffer(&ty));
        } else if self.first_number(&ty).is_some() {
            write!(self.statements, "{ty} {name} = ({ty})acc; ").unwrap();
        } else {
            write!(self.statements, "{ty} {name}; ").unwrap();
        }
        Some(name)
    }

    fn in_buffer(&mut self, ty: &str) -> String {
        let name = self.fresh_name();
        write!(self.globals, "RWStructuredBuffer<{ty}> {name}; ").unwrap();
        name + "[0]"
    }

    fn argument(&mut self, parameter: &Parameter) -> Option<String> {
        let ty = self.spell(&parameter.ty)?;
        let first_case = self.catalogue.starting_with(&format!("{ty}::")).next().map(|case| case.path.to_owned());
        match parameter.direction {
            _ if ty == "string" => Some("\"text\"".to_owned()),
            Direction::InOut if matches!(parameter.name, "dest" | "mem") => Some(self.in_buffer(&ty)),
            // Offsets, lanes and alignments are integers, and many must be constants.
            Direction::In if ty.contains("int") && self.first_number(&ty).is_some() => Some(format!("({ty})4")),
            _ => first_case.or_else(|| self.variable(&parameter.ty)),
        }
    }

    fn keep(&mut self, pattern: &TypePattern, value: &str) {
        match self.spell(pattern).and_then(|ty| self.first_number(&ty)) {
            Some(subscripts) => write!(self.statements, "acc += float({value}{subscripts}); ").unwrap(),
            None => write!(self.statements, "{value}; ").unwrap(),
        }
    }

    fn fresh_name(&self) -> String {
        format!("{}_{}", self.prefix, self.globals.len() + self.statements.len())
    }
}

pub const PRELUDE: &str = "struct Load { float value; }; RWStructuredBuffer<float> sink;";

/// The stages that generated code is probed in.
pub const STAGES: [Stage; 4] = [Stage::Fragment, Stage::Compute, Stage::Vertex, Stage::ClosestHit];

pub fn entry_point(stage: Stage, probes: &[&Probe]) -> String {
    let (header, end) = match stage {
        Stage::Vertex => ("float4 main() : SV_Position", "return 0;"),
        Stage::Compute => ("[numthreads(4, 4, 1)] void main()", ""),
        Stage::Fragment => ("void main()", ""),
        _ => ("void main(inout Load load)", ""),
    };
    let globals: String = probes.iter().map(|probe| format!("{}\n", probe.globals)).collect();
    let statements: String = probes.iter().map(|probe| format!("{}\n", probe.statements)).collect();
    let attribute = format!("[shader(\"{}\")]", stage.name());
    format!("{PRELUDE}\n{globals}{attribute} {header} {{ float acc = sink[1];\n{statements}sink[0] = acc; {end} }}\n")
}
