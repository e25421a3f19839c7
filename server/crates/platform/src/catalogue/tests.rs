use super::*;

const MODEL_TYPES: &[&str] = &[
    "void",
    "unknown",
    "Self",
    "vector",
    "matrix",
    "like",
    "differential",
    "element",
    "pointer",
    "string",
];
const SCALARS: &[&str] =
    &["bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"];

fn is_type(catalogue: &'static Catalogue, name: &str) -> bool {
    let is_shaped = |stem: &str| {
        catalogue.find(RowKind::Type, stem).is_some_and(|it| it.conditions.fact("scalar").is_some())
    };
    MODEL_TYPES.contains(&name)
        || catalogue
            .named(name)
            .any(|row| matches!(row.kind, RowKind::Type | RowKind::Family | RowKind::Trait))
        || [1, 3].iter().any(|cut| name.len() > *cut && is_shaped(&name[..name.len() - cut]))
}

/// The generic parameters and `let` names of every type, by the paths of its owners.
fn names_by_owner(catalogue: &'static Catalogue) -> Vec<(&'static str, &'static str)> {
    let types = catalogue.rows().filter(|row| matches!(row.kind, RowKind::Type | RowKind::Trait));
    let mut names = Vec::new();
    for owners in types.map(|ty| catalogue.owners(ty)) {
        for giver in &owners {
            let given =
                giver.generics.iter().map(|it| it.name).chain(giver.lets.iter().map(|it| it.0));
            names.extend(given.flat_map(|name| owners.iter().map(move |owner| (owner.path, name))));
        }
    }
    names.sort_unstable();
    names
}

fn faults_of(row: &'static Row, owned: &[(&str, &str)]) -> Vec<String> {
    use RowKind::*;
    let catalogue = row.catalogue;
    let owner = row.path.split('.').next().unwrap();
    let mut faults = Vec::new();
    let mut require = |holds: bool, fault: String| faults.extend((!holds).then_some(fault));
    require(matches!(row.kind, Trait | Alias | Family) || !row.doc.is_empty(), "no `doc`".into());
    require(
        !matches!(row.kind, Function | Method) || !row.signatures.is_empty(),
        "no `sig`".into(),
    );
    require(!matches!(row.kind, Field | Variable | Constant) || row.is.is_some(), "no `is`".into());
    require(row.kind != Alias || row.conditions.needs.is_some(), "no `needs`".into());
    require(
        !matches!(row.kind, Method | Field) || (owner != row.path && is_type(catalogue, owner)),
        "no owner".into(),
    );
    require(
        row.conditions.fact("scalar").is_none_or(|it| SCALARS.contains(&it)),
        "unknown scalar".into(),
    );
    for name in row.conditions.words("has") {
        require(catalogue.find(Trait, name).is_some(), format!("unknown trait `{name}`"));
    }
    let own = row
        .is
        .iter()
        .chain(&row.derefs)
        .chain(row.lets.iter().map(|it| &it.1))
        .flat_map(TypePattern::names);
    let mut unbound: Vec<_> = own.chain(row.conditions.words("of")).collect();
    for signature in &row.signatures {
        let patterns = signature.parameters.iter().map(|it| &it.ty).chain([&signature.returns]);
        let names = patterns.flat_map(TypePattern::names);
        unbound.extend(names.filter(|name| signature.generics.iter().all(|it| it.name != *name)));
    }
    for name in unbound {
        require(
            owned.binary_search(&(owner, name)).is_ok() || is_type(catalogue, name),
            format!("unknown type `{name}`"),
        );
    }
    for conditions in row.signatures.iter().map(|it| &it.conditions).chain([&row.conditions]) {
        let requirements =
            [&conditions.needs, &conditions.runs, &conditions.writes].into_iter().flatten();
        let extensions = requirements
            .flat_map(Requirement::alternatives)
            .flat_map(|it| it.extensions.iter().copied());
        for name in extensions.chain(conditions.words("implies")) {
            require(
                catalogue.find(Extension, name).is_some(),
                format!("unknown extension `{name}`"),
            );
        }
    }
    faults
}

fn assert_well_formed(catalogue: &'static Catalogue) {
    let owned = names_by_owner(catalogue);
    let mut faults = Vec::new();
    for (position, entry) in catalogue.index.iter().enumerate() {
        let name = catalogue.name_of(entry);
        let found = match catalogue.decode(position) {
            Ok(row) if catalogue.find(row.kind, name) != Some(row) => {
                vec!["listed twice".to_owned()]
            }
            Ok(row) => faults_of(row, &owned),
            Err(fault) => vec![fault.clone()],
        };
        faults.extend(found.iter().map(|fault| format!("{name}: {fault}")));
    }
    faults.dedup();
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(60)].join("\n")
    );
}

#[test]
fn slang_rows_are_well_formed() {
    assert_well_formed(&SLANG);
    assert_well_formed(&SLANG_WITH_GLSL);
}

#[test]
fn hlsl_rows_are_well_formed() {
    assert_well_formed(&HLSL);
    assert_well_formed(&FXC);
    assert_well_formed(&RESHADE);
}

#[test]
fn glsl_rows_are_well_formed() {
    assert_well_formed(&GLSL);
}

#[test]
fn godot_rows_are_well_formed() {
    for layer in godot::LAYERS.into_iter().chain([&godot::UNTYPED]) {
        assert_well_formed(layer);
        for row in layer.rows().filter(|row| row.kind == RowKind::Variable) {
            for function in row.conditions.words("in").chain(row.conditions.words("out")) {
                let entry = row.catalogue.find(RowKind::Entry, function).unwrap();
                assert_eq!(entry.catalogue.shader_type, row.catalogue.shader_type, "{row:?}");
                assert!(entry.conditions.fact("stage").unwrap().parse::<crate::Stage>().is_ok());
            }
        }
    }
}

#[test]
fn a_malformed_row_names_its_fault() {
    let fault = |text| Row::parse(&HLSL, "f", text).unwrap_err();
    assert!(fault("function f\n  runs fragmnet\n").contains("unknown requirement `fragmnet`"));
    assert!(fault("function f\n  sig float (float x\n").contains("expected `,`"));
    assert!(fault("function f\n  colour red\n").contains("unknown key `colour`"));
    assert!(fault("function f\n  role trace trase\n").contains("unknown role `trase`"));
}
