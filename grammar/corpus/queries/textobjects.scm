(slot value: (text)? @slot.inner) @slot.outer

; The same under the names that Helix binds: `mia` and `maa`.
(slot value: (text)? @parameter.inside) @parameter.around
