cimport cython

cdef int _HALT, _COMMA, _LINE, _MARKER, _ASSIGNMENT, _COMMAND, _JUMP, _SELECT, _TEXT
cdef int _PLAIN, _GOTO, _GOTO_IF, _GOTO_ON, _GOTO_CASE, _GOSUB_WITH, _OPTIONS, _MAYBE_OPTIONS

cpdef bint is_lead(unsigned char byte) noexcept
cpdef bint starts_string(unsigned char byte) noexcept

@cython.final
cdef class Scanner:
    cdef const unsigned char[::1] code, shapes
    cdef Py_ssize_t size, depth_limit
    cdef bint was_expression
    cdef readonly bint bang_markers
    cdef readonly list offsets, jump_operands, markers
    cdef readonly bytearray kinds

    @cython.locals(at=Py_ssize_t, stop=Py_ssize_t, operand_count=Py_ssize_t)
    cpdef object run(self)

    @cython.locals(byte=cython.uchar)
    cdef Py_ssize_t element(self, Py_ssize_t at) except -1
    cdef Py_ssize_t refuse(self, Py_ssize_t at, str expected) except -1
    cdef Py_ssize_t expect(self, Py_ssize_t at, unsigned char byte) except -1
    cdef Py_ssize_t deeper(self, Py_ssize_t depth) except -1
    cdef bint next_is(self, Py_ssize_t at, unsigned char byte) except -1

    @cython.locals(byte=cython.uchar)
    cdef Py_ssize_t text(self, Py_ssize_t at) except -1

    @cython.locals(byte=cython.uchar)
    cpdef Py_ssize_t quoted(self, Py_ssize_t at) except -1
    cdef Py_ssize_t assignment(self, Py_ssize_t at) except -1

    @cython.locals(byte=cython.uchar)
    cdef Py_ssize_t term(self, Py_ssize_t at, Py_ssize_t depth) except -1
    cdef Py_ssize_t bracketed(self, Py_ssize_t at, Py_ssize_t depth) except -1
    cdef Py_ssize_t expression(self, Py_ssize_t at, Py_ssize_t depth) except -1

    @cython.locals(byte=cython.uchar)
    cdef Py_ssize_t operators(self, Py_ssize_t at, Py_ssize_t depth) except -1

    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t parameters(self, Py_ssize_t at, Py_ssize_t depth) except -1

    @cython.locals(byte=cython.uchar, is_expression=cython.bint)
    cdef Py_ssize_t parameter(self, Py_ssize_t at, Py_ssize_t depth) except -1
    cpdef bint starts_print(self, Py_ssize_t at) except -1
    cdef Py_ssize_t string(self, Py_ssize_t at, Py_ssize_t depth) except -1

    @cython.locals(byte=cython.uchar, tag=cython.uchar)
    cpdef Py_ssize_t bare(self, Py_ssize_t at) except -1

    @cython.locals(module=cython.int, number=cython.int, count=cython.int, shape=cython.int)
    cdef Py_ssize_t command(self, Py_ssize_t at) except -1

    @cython.locals(is_default=cython.bint)
    cdef Py_ssize_t jump(self, Py_ssize_t at, int shape, int count) except -1
    cpdef bint has_arguments(self, Py_ssize_t at) except -1
    cdef Py_ssize_t options(self, Py_ssize_t at, int count) except -1
    cpdef Py_ssize_t bare_option(self, Py_ssize_t at) except -1

    @cython.locals(digit=cython.uchar)
    cdef Py_ssize_t effects(self, Py_ssize_t at) except -1
