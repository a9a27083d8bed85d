"""The type names and headers that pasted code may use without supplying them."""

from collections.abc import Mapping

from .._abi.platforms import Abi

# The fixed widths never go through `long`, so that only a real `long` is reported as one.
_TYPES = {
    "char": "CHAR",
    "signed char": "int8_t int_least8_t int_fast8_t int8 INT8",
    "unsigned char": "uint8_t uint_least8_t uint_fast8_t u_char uint8 byte BYTE UCHAR BOOLEAN UINT8",
    "short": "int16_t int_least16_t int16 SHORT INT16",
    "unsigned short": "uint16_t uint_least16_t u_short uint16 WORD USHORT WCHAR ATOM UINT16",
    "int": "int32_t int_least32_t __time32_t int32 frac_t INT LONG BOOL HRESULT INT32 LONG32",
    "unsigned int": "uint32_t uint_least32_t u_int uint32 uint "
    "UINT ULONG DWORD COLORREF FOURCC UINT32 DWORD32",
    "long long": "int64_t int_least64_t int_fast64_t intmax_t __time64_t off64_t int64 LONGLONG INT64 LONG64",
    "unsigned long long": "uint64_t uint_least64_t uint_fast64_t uintmax_t uint64 "
    "ULONGLONG DWORDLONG DWORD64 QWORD UINT64",
    "long": "clock_t off_t",
    "unsigned long": "u_long",
    "float": "FLOAT",
    "double": "DOUBLE",
    "void *": "HANDLE HWND HDC HINSTANCE HMODULE HBITMAP HPALETTE HGLOBAL LPVOID PVOID",
    "const void *": "LPCVOID",
    "char *": "LPSTR PSTR",
    "const char *": "LPCSTR PCSTR",
    "unsigned char *": "LPBYTE PBYTE",
    "unsigned short *": "LPWORD LPWSTR",
    "const unsigned short *": "LPCWSTR",
    "unsigned int *": "LPDWORD",
    "__SIZE_TYPE__": "size_t SIZE_T",
    "__PTRDIFF_TYPE__": "ptrdiff_t ssize_t SSIZE_T",
    "__INTPTR_TYPE__": "intptr_t intptr INT_PTR LONG_PTR LPARAM LRESULT",
    "__UINTPTR_TYPE__": "uintptr_t uintptr UINT_PTR ULONG_PTR DWORD_PTR WPARAM",
}
# Under DOS an int has 16 bits, and the Windows names of pointers and handles meant other things.
_DOS_TYPES = {
    base: _TYPES[base] for base in _TYPES if "*" not in base and base not in ("int", "unsigned int")
} | {
    "int": "INT BOOL",
    "unsigned int": "u_int uint UINT",
    "long": "int32_t int_least32_t __time32_t int32 LONG INT32 clock_t off_t",
    "unsigned long": "uint32_t uint_least32_t uint32 ULONG DWORD UINT32 u_long",
}
CUSTOMARY = {
    name: base for base, names in _TYPES.items() for name in names.split() if not name.endswith("_t")
}
"""The names that no standard fixes, so that an engine may mean something else by them."""
FIXED_WIDTH_NAMES = frozenset({"int32_t", "uint32_t", "int64_t", "uint64_t"})
_C_TYPES = {
    "_Bool": "bool",
    "__WCHAR_TYPE__": "wchar_t",
    "__CHAR16_TYPE__": "char16_t",
    "__CHAR32_TYPE__": "char32_t",
}
# Each C library chooses these for itself: Microsoft's since Visual C++ 2005, and GNU's.
_LIBRARY_TYPES = {
    "time_t": ("long long", "long"),
    "wint_t": ("unsigned short", "unsigned int"),
    **dict.fromkeys(("int_fast16_t", "int_fast32_t"), ("int", "__INTPTR_TYPE__")),
    **dict.fromkeys(("uint_fast16_t", "uint_fast32_t"), ("unsigned int", "__UINTPTR_TYPE__")),
}
LIBRARY_NAMES = frozenset({*_LIBRARY_TYPES, "clock_t", "off_t"})
# Seen before the user's code, for -D, and again at each include that would declare these.
_SWITCHES = """#if defined(_WIN32) && !defined(_WIN64) && defined(_USE_32BIT_TIME_T)
#define time_t __time32_t
#elif !defined(_WIN32) && _TIME_BITS + 0 == 64
#define time_t __time64_t
#endif
#if !defined(_WIN32) && _FILE_OFFSET_BITS + 0 == 64
#define off_t off64_t
#endif
"""
_POINTER_SIZED = ("__SIZE_TYPE__", "__PTRDIFF_TYPE__", "__INTPTR_TYPE__", "__UINTPTR_TYPE__")
POINTER_SIZED_NAMES = frozenset(name for base in _POINTER_SIZED for name in _TYPES[base].split())

_MACROS = {
    "offsetof": "(type, member) __builtin_offsetof(type, member)",
    "NULL": " 0",
    "CHAR_BIT": " 8",
    "PACKED_STRUCT": " __attribute__((packed))",
}
_C_MACROS = {"static_assert": " _Static_assert", "alignas": " _Alignas", "alignof": " _Alignof"}
_MICROSOFT_WORDS = {
    "__int8": " char",
    "__int16": " short",
    "__int32": " int",
    "__int64": " long long",
    "__forceinline": " inline",
    "__pragma": "(...) _Pragma(#__VA_ARGS__)",
}

_STANDARD = (
    "assert ctype errno float inttypes limits locale math "
    "stdarg stddef stdint stdio stdlib string uchar wchar"
)
_EMPTY = "stdalign.h memory.h windef.h winnt.h basetsd.h common/scummsys.h common/endian.h"
_STDIO = "typedef struct _iobuf FILE;\n#define SEEK_SET 0\n#define SEEK_CUR 1\n#define SEEK_END 2\n"
_LIMITS = "".join(
    f"#define {signed}_MAX {2 ** (bits - 1) - 1}\n#define {signed}_MIN (-{signed}_MAX - 1)\n"
    f"#define {unsigned}_MAX {2**bits - 1}{'u' * (bits >= 32)}\n"
    for bits, signed, unsigned in [
        *((bits, f"INT{bits}", f"UINT{bits}") for bits in (8, 16, 32, 64)),
        *(
            (8, "SCHAR", "UCHAR"),
            (16, "SHRT", "USHRT"),
        ),
    ]
)
_LIMITS += "#define INT_MAX __INT_MAX__\n#define INT_MIN (-INT_MAX - 1)\n#define UINT_MAX (~0u)\n"
_TCHAR = """#if defined(UNICODE) || defined(_UNICODE)
#define TCHAR WCHAR
#else
#define TCHAR char
#endif
"""
_WINDOWS = """#pragma once
#include <tchar.h>
#define MAX_PATH 260
#define TRUE 1
#define FALSE 0
#define WINAPI
#define CALLBACK
#define FAR
#define NEAR
typedef struct tagPOINT { int x, y; } POINT;
typedef struct tagSIZE { int cx, cy; } SIZE;
typedef struct tagRECT { int left, top, right, bottom; } RECT;
typedef struct _FILETIME { unsigned dwLowDateTime, dwHighDateTime; } FILETIME;
typedef struct _GUID { unsigned Data1; unsigned short Data2, Data3; unsigned char Data4[8]; } GUID;
typedef struct tagRGBQUAD { unsigned char rgbBlue, rgbGreen, rgbRed, rgbReserved; } RGBQUAD;
typedef struct tagPALETTEENTRY { unsigned char peRed, peGreen, peBlue, peFlags; } PALETTEENTRY;
"""
_ARRAY = "#pragma once\nnamespace std { template <class T, __SIZE_TYPE__ N> struct array { T items[N]; }; }\n"
HEADERS = {
    **{f"{name}.h": "" for name in _STANDARD.split()},
    **{f"c{name}": "" for name in _STANDARD.split()},
    **dict.fromkeys(_EMPTY.split(), ""),
    **{f"pshpack{size}.h": f"#pragma pack(push, {size})\n" for size in (1, 2, 4, 8)},
    "poppack.h": "#pragma pack(pop)\n",
    "common/pack-start.h": "#pragma pack(push, 1)\n",
    "common/pack-end.h": "#pragma pack(pop)\n",
    "stdbool.h": "#ifndef __cplusplus\n#define true 1\n#define false 0\n#endif\n",
    **dict.fromkeys(["stdio.h", "cstdio"], _STDIO + _SWITCHES),
    **dict.fromkeys(["time.h", "ctime", "sys/types.h"], _SWITCHES),
    **dict.fromkeys(["stdint.h", "cstdint", "inttypes.h", "cinttypes", "limits.h", "climits"], _LIMITS),
    "cstddef": "#pragma once\nnamespace std { enum class byte : unsigned char {}; }\n",
    "array": _ARRAY,
    "tchar.h": _TCHAR,
    "windows.h": _WINDOWS,
}


def prelude(abi: Abi, more_macros: Mapping[str, str], *, cplusplus: bool) -> list[tuple[str, str]]:
    """The lines that go before the user's code, each with the type name that it declares, if any."""
    types = (_DOS_TYPES if abi.is_dos else _TYPES) | ({} if cplusplus else _C_TYPES)
    lines = [(name, f"typedef {base} {name};") for base, names in types.items() for name in names.split()]
    for name, (microsoft, gnu) in _LIBRARY_TYPES.items():
        lines.append((name, f"typedef {microsoft if abi.is_microsoft else gnu} {name};"))
    if cplusplus:
        standard = [(name, line) for name, line in lines if name.endswith("_t") and name != "frac_t"]
        lines += [(f"std::{name}", f"namespace std {{ {line} }}") for name, line in standard]
    macros = _MACROS | ({} if cplusplus else _C_MACROS) | ({} if abi.is_microsoft else _MICROSOFT_WORDS)
    for name, body in (macros | dict(more_macros)).items():
        lines += [("", f"#ifndef {name}"), ("", f"#define {name}{body}"), ("", "#endif")]
    lines += [("", line) for line in _SWITCHES.splitlines()]
    return lines + [("", "#define __MSDOS__ 1"), ("", "#undef __MSP430__")] * abi.is_dos
