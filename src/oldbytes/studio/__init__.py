"""The editor in the browser. It offers nothing to Python: a view is a `oldbytes.plugin.View`.

`_server` carries the page's requests to `_api`, which answers from the open `_session`. `_panes` serves what
every file has, `_hex` its bytes, `_unknown` the tools that explore them, and `_views` the tabs that an
ability brings. The page itself is in the repository's web/.
"""

__all__: list[str] = []
