"""Reading C and C++ headers with libclang."""
