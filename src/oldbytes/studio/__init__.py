"""The editor in the browser. It offers nothing to Python: a view is a `oldbytes.plugin.View`."""

__all__: list[str] = []
