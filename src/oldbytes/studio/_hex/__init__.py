"""The Bytes tab: `pages` of bytes with the fields that they belong to, and the same bytes as `text`.

For a file of an unknown format there are a scan's `findings`, a search for `numbers`, any range as one of
several kinds of `pictures`, and `declaring` what the user has found out.
"""
