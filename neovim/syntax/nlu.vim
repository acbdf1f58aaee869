" Colours for when there is no tree: the file is very long, or the parser is not built.

if exists('b:current_syntax')
  finish
endif

syntax match nluEscape /\\./
syntax region nluSlot matchgroup=nluBrace start=/{/ end=/}/ skip=/\\./ oneline contains=nluLabel
syntax match nluLabel /\%(\\\@1<!{\s*\)\@8<=\%(\\.\|[^ \t{}(\\]\)\+/ contained
syntax region nluIntents matchgroup=nluArrow start=/->/ end=/$/ oneline
syntax match nluComment /^#\%(\s.*\)\=$/
syntax sync maxlines=1

highlight default link nluSlot String
highlight default link nluLabel Special
highlight default link nluBrace Comment
highlight default link nluArrow Comment
highlight default link nluIntents Function
highlight default link nluComment Comment

let b:current_syntax = 'nlu'
