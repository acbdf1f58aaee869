(slot value: (_) @slot.inner) @slot.outer

; The same under the names that Helix binds: `mia` and `maa`.
(slot value: (_) @parameter.inside) @parameter.around
