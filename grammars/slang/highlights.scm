
(module_path (identifier) @module)
(parameter name: (identifier) @variable.parameter)
(_ bound: (identifier) @type)
(associated_type name: (identifier) @type.definition)
(interface_block name: (identifier) @type.definition)
(property_declaration name: (identifier) @property)
(labelled_statement name: (identifier) @label)
(break_statement name: (identifier) @label)
(layout_entry name: (identifier) @attribute)

((identifier) @constant.builtin
  (#any-of? @constant.builtin "none" "nullptr"))

["module" "import" "__import" "__include" "implementing"] @keyword.import
["extension" "__extension" "typealias" "associatedtype" "type_param" "functype"] @keyword.type
["func" "__init" "__subscript" "property" "get" "set" "ref"] @keyword.function
["try" "catch" "throw" "throws"] @keyword.exception
["__target_switch" "__stage_switch"] @keyword.conditional
["is" "as" "new"] @keyword.operator
["layout" "precision"] @keyword.modifier
["let" "var" "where" "defer" "spirv_asm" "__generic" "__intrinsic_asm" "__require_capability"] @keyword
["->" "=>"] @operator
