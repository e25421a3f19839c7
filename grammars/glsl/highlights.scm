
((identifier) @type.builtin
  (#match? @type.builtin "^([biud]?vec[2-4]|d?mat[2-4](x[2-4])?)$"))

((identifier) @variable.builtin
  (#match? @variable.builtin "^gl_"))

(interface_block name: (identifier) @type.definition)
(layout_entry name: (identifier) @attribute)
["layout" "precision"] @keyword.modifier
