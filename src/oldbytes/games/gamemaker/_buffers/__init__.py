"""Buffers themselves: their bytes, cursor and typed values, in GameMaker's and ENIGMA's dialects."""
