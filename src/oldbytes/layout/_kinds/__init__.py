"""The ways of storing a value. Each reads, writes and generates code for itself; `base` says how.

Single values are in `numbers`, `varints`, `bit_streams`, `strings`, `custom` and `computed`; lists in `lists`
and `slices`. The rest hold another kind: `frames`, `gaps`, `choices`, `pointers`, `lazy` and `transforms`.
`amounts` has the counts, sizes and offsets that they share.
"""
