; The utterance keeps the colour of plain text, so that it reads as a sentence.

(comment) @comment

(slot ["{" "}"] @punctuation.bracket)
(label) @type
(slot value: (text) @string)

(attributes) @punctuation.delimiter
(attribute_name) @property
(attribute value: (_) @constant)

"->" @operator
"," @punctuation.delimiter
(intent) @function

(unclosed_slot "{" @error)
[(bad_attribute) (stray_arrow) (stray_backslash) (stray_brace)] @error
