"""The open workspace: its unsaved edits, their journal, and the checks that run beside it."""
