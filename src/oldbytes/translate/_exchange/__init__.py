"""The files that translators work in: PO, CSV and XLSX."""
