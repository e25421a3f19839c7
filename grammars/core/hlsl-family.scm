
(scoped_name base: (identifier) @module)
(call_expression base: (scoped_name name: (identifier) @function.call))
(_ type: (scoped_name name: (identifier) @type))
(namespace_declaration name: (identifier) @module)

(bases (identifier) @type)
(generic_parameter name: (identifier) @type)
(enum_specifier name: (identifier) @type.definition)
(interface_declaration name: (identifier) @type.definition)
(buffer_declaration name: (identifier) @type.definition)
(alias_declaration name: (identifier) @type.definition)
(typedef_declaration (declarator name: (identifier) @type.definition))
(enum_case name: (identifier) @constant)

((identifier) @variable.builtin
  (#eq? @variable.builtin "this"))

(semantic name: (identifier) @attribute)
(annotation name: (identifier) @keyword.modifier)
(character) @character
(generic_parameters ["<" ">"] @punctuation.bracket)

["class" "enum" "interface" "namespace" "cbuffer" "tbuffer" "typedef"] @keyword.type
["using" "static_assert" "technique"] @keyword
"operator" @keyword.operator
