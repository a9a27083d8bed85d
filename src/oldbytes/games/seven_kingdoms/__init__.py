"""Seven Kingdoms."""
