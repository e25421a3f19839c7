use crate::{Length, Program, Scalar, Type};

impl Program {
    /// A type as the program's language spells it.
    pub fn display(&self, ty: &Type) -> String {
        let has_prefix = !self.dialect().typing.shapes_are_suffixes;
        let applied = |name: &str, arguments: Vec<String>| match arguments.is_empty() {
            true => name.to_owned(),
            false => format!("{name}<{}>", arguments.join(", ")),
        };
        match ty {
            Type::Unknown => "?".to_owned(),
            Type::Void => "void".to_owned(),
            Type::String => "string".to_owned(),
            Type::Scalar(scalar) => self.scalar_name(*scalar).to_owned(),
            Type::Vector(scalar, length @ 5..) => {
                format!("vector<{}, {length}>", self.scalar_name(*scalar))
            }
            Type::Vector(scalar, length) if has_prefix => {
                format!("{}vec{length}", spellings(*scalar).1)
            }
            Type::Matrix(scalar, columns, rows) if has_prefix && columns == rows => {
                format!("{}mat{rows}", spellings(*scalar).1)
            }
            Type::Matrix(scalar, columns, rows) if has_prefix => {
                format!("{}mat{columns}x{rows}", spellings(*scalar).1)
            }
            Type::Vector(scalar, length) => format!("{}{length}", self.scalar_name(*scalar)),
            Type::Matrix(scalar, rows, columns) => {
                format!("{}{rows}x{columns}", self.scalar_name(*scalar))
            }
            Type::Array(..) => format!("{}{}", self.display(ty.innermost()), dimensions(ty)),
            Type::Pointer(target) => format!("{}*", self.display(target)),
            Type::Declared(instance) => {
                let argument = |&generic| {
                    let key = instance.decl.beside(generic);
                    self.display(instance.bindings.get(key).unwrap_or(&Type::Generic(key)))
                };
                let generics = &self.decl(instance.decl).generics;
                applied(self.name(instance.decl), generics.iter().map(argument).collect())
            }
            Type::Builtin(row, arguments) => {
                let known = arguments.iter().take_while(|argument| **argument != Type::Unknown);
                applied(row.path, known.map(|argument| self.display(argument)).collect())
            }
            Type::Generic(decl) => self.name(*decl).to_owned(),
            Type::Associated(instance) => {
                let holder =
                    self.holder_of(instance).map(|it| self.display(it)).unwrap_or_default();
                format!("{holder}.{}", self.name(instance.decl))
            }
            Type::Value(value) => value.to_string(),
        }
    }

    fn scalar_name(&self, scalar: Scalar) -> &'static str {
        if scalar == Scalar::F16 && self.dialect().typing.shapes_are_suffixes {
            "half"
        } else {
            spellings(scalar).0
        }
    }
}

fn dimensions(ty: &Type) -> String {
    match ty {
        Type::Array(element, Length::Known(length)) => format!("[{length}]{}", dimensions(element)),
        Type::Array(element, _) => format!("[]{}", dimensions(element)),
        _ => String::new(),
    }
}

/// A scalar's name, and its prefix in GLSL's vectors and matrices.
fn spellings(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::I8 => ("int8_t", "i8"),
        Scalar::U8 => ("uint8_t", "u8"),
        Scalar::I16 => ("int16_t", "i16"),
        Scalar::U16 => ("uint16_t", "u16"),
        Scalar::I32 => ("int", "i"),
        Scalar::U32 => ("uint", "u"),
        Scalar::I64 => ("int64_t", "i64"),
        Scalar::U64 => ("uint64_t", "u64"),
        Scalar::F16 => ("float16_t", "f16"),
        Scalar::F32 => ("float", ""),
        Scalar::F64 => ("double", "d"),
    }
}
