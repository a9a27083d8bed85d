"""The play view: a run of a script, with the debugger attached."""
