"""dBASE tables, and what the engine makes of them."""
