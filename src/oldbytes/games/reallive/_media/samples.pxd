cimport cython

@cython.locals(value=int)
cdef inline int _bits(const unsigned char[::1] block, Py_ssize_t at, int count) except -1

@cython.locals(
    target="unsigned char[::1]", last=Py_ssize_t, value=int, other=int, at=Py_ssize_t, repeats=int,
    sample=Py_ssize_t, code=int, size=int, shift=int, change=int, amount=int,
)
cpdef bytes nwa_block(
    const unsigned char[::1] block, Py_ssize_t count, int channels, int width, int level, bint uses_runs
)

@cython.locals(target="unsigned char[::1]", at=Py_ssize_t, level=int, sample=Py_ssize_t, code=int)
cpdef bytes koe_block(const unsigned char[::1] block, Py_ssize_t count)
