import cython

@cython.locals(out=bytearray, at=Py_ssize_t, size=Py_ssize_t, made=Py_ssize_t, byte=int, literals=int, count=int, index=int, _=int)
cpdef tuple expand_runs(const unsigned char[:] data, Py_ssize_t most, int scheme, int escape)

@cython.locals(out=bytearray, at=Py_ssize_t, size=Py_ssize_t, header=Py_ssize_t, longest=int, byte=int, count=int)
cpdef bytearray pack_runs(const unsigned char[:] data, int scheme, int escape)

cdef class Copies:
    cdef int length_bits, shortest, word, literal, window, longest, start, bias, fill
    cdef bint length_first, high_first

    @cython.locals(bits=int, word=int)
    cdef int _joined(self, int first, int second)

    @cython.locals(bits=int, word=int)
    cdef int _stored(self, int place, int length)

    @cython.locals(out=bytearray, at=Py_ssize_t, size=Py_ssize_t, made=Py_ssize_t, flags=int, turn=int, joined=int,
                   place=int, length=int, distance=Py_ssize_t, index=Py_ssize_t)
    cpdef tuple expand(self, const unsigned char[:] data, Py_ssize_t most)

    @cython.locals(out=bytearray, at=Py_ssize_t, size=Py_ssize_t, known=Py_ssize_t, flags_at=Py_ssize_t, turn=int,
                   latest=int[:], earlier=int[:], pair=int, best=int, distance=int, tries=int, most=Py_ssize_t,
                   candidate=Py_ssize_t, length=int, is_literal=bint, place=int)
    cpdef bytearray pack(self, const unsigned char[:] data)
