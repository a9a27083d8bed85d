"""The containers of the code: SEEN.TXT, a scenario's tables, and the compression and keys over its code."""
