"""A project as the engine reads it: element types, and actors merged from an archetype and its overrides."""
