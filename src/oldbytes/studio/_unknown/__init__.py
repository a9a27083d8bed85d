"""The Bytes tab's tools for a file of an unknown format.

They are a scan's `findings`, a search for `numbers`, any range as `pictures`, and `declaring` what was found.
"""
