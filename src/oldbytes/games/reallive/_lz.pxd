cimport cython

cdef Py_ssize_t _HASH_SIZE, _TRIES

@cython.locals(
    unit=Py_ssize_t, high_first=bint, length_bits=int, shortest=Py_ssize_t, nearest=Py_ssize_t,
    table="long long[::1]", has_table=bint, done=Py_ssize_t, flags=int, left=int, word=int,
    position=Py_ssize_t, distance=Py_ssize_t, stop=Py_ssize_t,
)
cpdef Py_ssize_t expand_into(
    unsigned char[::1] target, Py_ssize_t size, const unsigned char[::1] source, Py_ssize_t at, dialect
) except -2

@cython.locals(length=Py_ssize_t)
cdef inline Py_ssize_t _common(
    const unsigned char[::1] data, Py_ssize_t at, Py_ssize_t earlier, Py_ssize_t most
) except -1

cdef inline Py_ssize_t _hash(const unsigned char[::1] data, Py_ssize_t at) except -1

@cython.locals(
    unit=Py_ssize_t, high_first=bint, length_bits=int, shortest=Py_ssize_t, nearest=Py_ssize_t,
    table="long long[::1]", choices=Py_ssize_t, size=Py_ssize_t, data="const unsigned char[::1]",
    window=Py_ssize_t, longest=Py_ssize_t, newest="long long[::1]", older="long long[::1]",
    target="unsigned char[::1]", at=Py_ssize_t, known=Py_ssize_t, written=Py_ssize_t, flags_at=Py_ssize_t,
    left=int, most=Py_ssize_t, best=Py_ssize_t, code=Py_ssize_t, choice=Py_ssize_t, length=Py_ssize_t,
    key=Py_ssize_t, earlier=Py_ssize_t, tries=Py_ssize_t,
)
cpdef bytes compress(bytes plain, dialect)
