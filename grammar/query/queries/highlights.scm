(comment) @comment

["not" "and" "or" "sortby:" "limit:"] @keyword
["->" (comparison) (similar)] @operator
["{" "}" "(" ")"] @punctuation.bracket

(label) @type
[(intent) (quoted_name)] @function

["\"" (word)] @string
(regex) @string.regexp
(wildcard) @character.special
((word) @character.special (#any-of? @character.special "*" "^" "$"))

[(sort_key) (direction) (attribute_name) (field_name)] @property
[(attribute_value) (field_value)] @string
(number) @number
