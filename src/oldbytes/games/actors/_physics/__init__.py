"""Physics: actors' `colliders`, their `simulation` in MuJoCo, and `settling` actors on the ground."""
