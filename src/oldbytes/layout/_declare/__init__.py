"""From a class's annotations to its layout.

`specs` are what users write, and `annotations` takes those apart. `field_kinds` makes each field's kind,
`field_order` lays the fields out, and `references` checks the expressions.
"""
