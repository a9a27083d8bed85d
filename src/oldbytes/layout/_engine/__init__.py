"""Reading and building: the state of a parse and of a build, and the bytes that no field accounts for."""
