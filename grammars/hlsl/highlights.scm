
(unsigned_type) @type.builtin
["template" "decltype" "sampler_state"] @keyword
