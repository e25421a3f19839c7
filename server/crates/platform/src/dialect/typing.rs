use super::Variant;

/// How names are looked up, and what types expressions have.
#[derive(Debug)]
pub struct Typing {
    /// Overloads are gathered from every enclosing scope; otherwise the nearest hides the rest.
    pub overloads_across_scopes: bool,
    /// A namespace sees into every other that is less deeply nested.
    pub sees_shallower_namespaces: bool,
    /// A core module gives built-in types and interfaces more members than the catalogue lists.
    pub core_module_adds_members: bool,
    /// The catalogue lists DXC's built-ins only to say what they need; their names are free.
    pub lacks_what_dxc_added: bool,
    /// Declaring a built-in variable again only adds qualifiers to it.
    pub redeclares_builtins: bool,
    /// As in C++, a function hides a struct of its name.
    pub functions_hide_types: bool,
    /// The variable of a `for` loop may live on after it.
    pub loop_variables_leak: bool,
    /// A global that is not `static` is a uniform, even if it is `const`.
    pub globals_are_uniform: bool,
    /// A generic function may have explicit specialisations.
    pub has_specializations: bool,
    /// A parameter of an interface type is a generic in all but spelling.
    pub interface_parameters_are_generic: bool,
    /// Overloads may differ only in scalars that are stored alike, as `half` and `float` may be.
    pub overloads_by_precision: bool,
    /// Whether 16-bit scalars can be had, be it through an extension.
    pub has_16bit_types: bool,
    /// Vectors and matrices are spelled `float3` and `float3x4`, not `vec3` and `mat3x4`.
    pub shapes_are_suffixes: bool,
    /// `float[2][3]` is three arrays of two, unlike the variable `float a[2][3]`.
    pub type_suffixes_wrap: bool,
    /// The alphabets of a vector's components.
    pub swizzle_sets: &'static [&'static str],
    /// A literal with no suffix takes the type that is asked of it.
    pub literals_adapt: bool,
    /// Any scalar converts to any other; otherwise only numbers do, and only to wider ones.
    pub narrows_scalars: bool,
    /// A scalar converts to a vector or matrix.
    pub splats_scalars: bool,
    /// A vector or matrix converts to a smaller one.
    pub truncates_vectors: bool,
    /// `==`, `&&`, `?:` and a product of two matrices work on each component, not on the whole.
    pub operators_by_component: bool,
    /// `&&`, `||` and `?:` skip an operand, and so take no vector as their condition.
    pub logic_is_scalar: bool,
    /// A built-in takes no vector for a scalar, and a resource's subscript none of another size.
    pub checks_builtin_shapes: bool,
    pub constructors: Constructors,
    /// A swizzle may take its letters from several alphabets.
    pub swizzles_mix: bool,
    /// The compiler warns of a conversion that loses range or precision.
    pub warns_of_narrowing: bool,
    /// `Texture2D<float>` is no `Texture2D<float4>`.
    pub resources_match_exactly: bool,
    /// An `out` argument may have another type, and is converted on the way back.
    pub converts_outputs: bool,
    /// A method changes its value only if it says that it is `[mutating]`.
    pub methods_are_constant: bool,
    /// A function's outermost locals are in the scope of its parameters, and a loop's in that of its
    /// counter.
    pub bodies_share_scope: bool,
    /// A function or global can be named before it is declared.
    pub sees_later_declarations: bool,
    /// A function is a value.
    pub has_lambdas: bool,
    /// An assignment pads or cuts any vector to fit, and a condition takes a vector's first component.
    pub assigns_any_shape: bool,
    /// A function, or another global, may bear the name of a global.
    pub globals_share_names: bool,
    /// What one `case` declares ends at the next.
    pub cases_are_scopes: bool,
    /// A local with no initializer starts at zero.
    pub zeroes_locals: bool,
}

/// How constructors and lists in braces make a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constructors {
    /// From components in turn, of which the last argument may have too many; a struct or an array
    /// from one value for each part.
    Consuming,
    /// From exactly as many scalars, in any grouping.
    Flat,
    /// By overloads. A list may stop early.
    Overloaded,
}

impl Typing {
    pub(super) const fn of(variant: Variant) -> Self {
        match variant {
            Variant::Slang => Self {
                overloads_across_scopes: true,
                core_module_adds_members: true,
                functions_hide_types: false,
                loop_variables_leak: false,
                has_specializations: false,
                interface_parameters_are_generic: true,
                overloads_by_precision: false,
                truncates_vectors: false,
                constructors: Constructors::Overloaded,
                swizzles_mix: true,
                warns_of_narrowing: true,
                converts_outputs: false,
                methods_are_constant: true,
                bodies_share_scope: false,
                sees_later_declarations: true,
                has_lambdas: true,
                type_suffixes_wrap: true,
                ..Self::HLSL
            },
            Variant::Hlsl { is_2021, is_version_given, has_16bit_types } => Self {
                // With no version given, the project may build with an older DXC's default.
                loop_variables_leak: !(is_2021 && is_version_given),
                has_16bit_types,
                logic_is_scalar: is_2021,
                checks_builtin_shapes: true,
                ..Self::HLSL
            },
            Variant::Fxc => Self {
                loop_variables_leak: true,
                has_16bit_types: false,
                lacks_what_dxc_added: true,
                resources_match_exactly: false,
                ..Self::HLSL
            },
            Variant::ReShade => Self {
                sees_shallower_namespaces: true,
                assigns_any_shape: true,
                zeroes_locals: true,
                globals_share_names: true,
                resources_match_exactly: false,
                bodies_share_scope: false,
                overloads_across_scopes: true,
                has_16bit_types: false,
                swizzle_sets: Self::GLSL.swizzle_sets,
                ..Self::HLSL
            },
            Variant::Glsl => Self::GLSL,
            Variant::Godot(_) => Self { cases_are_scopes: true, ..Self::GLSL },
        }
    }

    const HLSL: Self = Self {
        overloads_across_scopes: false,
        sees_shallower_namespaces: false,
        core_module_adds_members: false,
        lacks_what_dxc_added: false,
        redeclares_builtins: false,
        functions_hide_types: true,
        loop_variables_leak: false,
        globals_are_uniform: true,
        has_specializations: true,
        interface_parameters_are_generic: false,
        overloads_by_precision: true,
        has_16bit_types: true,
        shapes_are_suffixes: true,
        swizzle_sets: &["xyzw", "rgba"],
        literals_adapt: true,
        narrows_scalars: true,
        splats_scalars: true,
        truncates_vectors: true,
        operators_by_component: true,
        logic_is_scalar: false,
        checks_builtin_shapes: false,
        constructors: Constructors::Flat,
        swizzles_mix: false,
        warns_of_narrowing: false,
        resources_match_exactly: true,
        converts_outputs: true,
        methods_are_constant: false,
        bodies_share_scope: true,
        sees_later_declarations: false,
        has_lambdas: false,
        type_suffixes_wrap: false,
        assigns_any_shape: false,
        globals_share_names: false,
        cases_are_scopes: false,
        zeroes_locals: false,
    };

    const GLSL: Self = Self {
        overloads_across_scopes: false,
        sees_shallower_namespaces: false,
        core_module_adds_members: false,
        lacks_what_dxc_added: false,
        redeclares_builtins: true,
        functions_hide_types: false,
        loop_variables_leak: false,
        globals_are_uniform: false,
        has_specializations: false,
        interface_parameters_are_generic: false,
        overloads_by_precision: false,
        has_16bit_types: true,
        shapes_are_suffixes: false,
        swizzle_sets: &["xyzw", "rgba", "stpq"],
        literals_adapt: false,
        narrows_scalars: false,
        splats_scalars: false,
        truncates_vectors: false,
        operators_by_component: false,
        logic_is_scalar: false,
        checks_builtin_shapes: false,
        constructors: Constructors::Consuming,
        swizzles_mix: false,
        warns_of_narrowing: false,
        resources_match_exactly: true,
        converts_outputs: true,
        methods_are_constant: false,
        bodies_share_scope: true,
        sees_later_declarations: false,
        has_lambdas: false,
        type_suffixes_wrap: false,
        assigns_any_shape: false,
        globals_share_names: false,
        cases_are_scopes: false,
        zeroes_locals: false,
    };
}
