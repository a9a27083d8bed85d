"""``unpack`` and ``pack`` for any declared format."""
