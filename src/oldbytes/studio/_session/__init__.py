"""The open workspace: `session` has its unsaved edits and `journal` writes them down.

`leftovers` finds the journals of earlier sessions, and `rebase` fits edits to bytes that have changed.
`declaration` follows the user's own format, and `checker` runs the checks beside the editor.
"""
