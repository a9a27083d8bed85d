"""Pictures, palettes and sounds, as files that other programs open."""
