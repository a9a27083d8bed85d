"""Save files: the wrappings that games put round a buffer, and the documents that see through them."""
