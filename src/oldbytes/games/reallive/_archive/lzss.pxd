cimport cython

cdef Py_ssize_t _WINDOW, _LONGEST, _HASH_SIZE, _TRIES

@cython.locals(
    mask="const unsigned char[::1]", source="const unsigned char[::1]", target="unsigned char[::1]", at=Py_ssize_t
)
cpdef bytes masked(bytes data)

@cython.final
cdef class _Matcher:
    cdef const unsigned char[::1] data
    cdef int[::1] newest, older, newest_pair
    cdef Py_ssize_t size, known, distance

    cdef inline Py_ssize_t hash(self, Py_ssize_t at) except -1
    cdef inline Py_ssize_t pair_hash(self, Py_ssize_t at) except -1

    @cython.locals(position=Py_ssize_t, key=Py_ssize_t, most=Py_ssize_t, earlier=Py_ssize_t, tries=Py_ssize_t)
    cdef Py_ssize_t longest(self, Py_ssize_t at, Py_ssize_t best) except -1

    @cython.locals(length=Py_ssize_t)
    cdef inline Py_ssize_t compare(
        self, Py_ssize_t at, Py_ssize_t earlier, Py_ssize_t best, Py_ssize_t most
    ) except -1

@cython.locals(
    size=Py_ssize_t, matcher=_Matcher, target="unsigned char[::1]", written=Py_ssize_t, flags_at=Py_ssize_t,
    flag=cython.uint, at=Py_ssize_t, length=Py_ssize_t, distance=Py_ssize_t, following=Py_ssize_t,
)
cpdef bytes compress(bytes code)
