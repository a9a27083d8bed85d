"""What we do with a C header once libclang has read it, as far as its accessors."""

import json
import re
from random import Random

from fuzz.harness import Target, must_succeed, refusable
from oldbytes.layout import Record, describe
from oldbytes.porting import ABIS, accessor_header, compare_layouts, declaration_source
from oldbytes.porting._accessors import STYLES
from oldbytes.porting._parsing import source_files
from oldbytes.porting._reports.misreadings import Readings
from oldbytes.porting._reports.report import Report

_HEADERS = {
    "plain.h": """\
#include <time.h>
#include "SUB\\Types.H"
typedef enum { RED = -1, GREEN = 4 } Colour;
#pragma pack(push, 2)
typedef struct { char name[9]; long offset; Colour colour : 4; unsigned : 0; bool seen : 1; } Entry;
#pragma pack(pop)
struct S { Entry all[2][3]; union { float f; struct { Id a; time_t b; }; };
    long double d; void *p; int rest[]; };
""",
    "sizes.h": """\
struct Odd { char a; short b : 16; char c __attribute__((aligned(4))); double e[2]; } PACKED_STRUCT;
enum { ODD = sizeof(struct Odd) };
typedef int Wide __attribute__((aligned(8)));
struct S { char raw[ODD + offsetof(struct Odd, e[1])];
    alignas(struct Odd) char a; Wide w : 3; _Complex float z; };
typedef char check[sizeof(struct S) == 13 ? 1 : -1];
static_assert(alignof(struct S) == 1, "one");
""",
    "classes.hpp": """\
namespace N { struct Empty {}; enum class Kind : unsigned char { A, B = 200 }; }
template <class T, int C> struct Many { T items[C]; };
class Base : N::Empty { char a; public: virtual ~Base(); void save(Stream *s); };
struct S : Base, Many<short, 3> { N::Kind kind : 8; int &r; int Base::*m; wchar_t class_[2]; N::Empty e; };
""",
}
_OUTSIDE = re.compile(rb"""["<]\s*[\\/]|\.\.""")


def header(name, content, scratch):
    file, abi = name.split(":")
    if _OUTSIDE.search(source_files.normalise(content)):
        return  # An include must not lead out of the scratch folder.
    content = content[:8000]  # Each byte can be an error, and 50,000 of those would pass for a hang.
    (scratch / "sub").mkdir()
    (scratch / "sub/types.h").write_bytes(b"typedef short Id; // \x95\x5c\r\n\x1a")
    comparisons = compare_layouts(scratch / file, source=content, abis=[abi])
    for comparison in comparisons:
        report = Report(comparison, 13)
        json.dumps([report.title, report.to_json(), report.rows(), report.hole_sentences()])
        with refusable():
            readings = Readings(comparison, Random(0).randbytes(400), count=2)
            json.dumps([readings.to_json(), readings.rows(), readings.sentences()], allow_nan=False)
    source, names = declaration_source(comparisons), {"__name__": "declared"}
    with must_succeed("the declaration"):
        exec(source, names)
    records = [each for each in names.values() if isinstance(each, type(Record)) and each is not Record]
    sizes = {comparison.to_json()["abis"][abi]["size"] for comparison in comparisons}
    assert sizes <= {describe(record).size_bytes for record in records}, "a record has another size"
    _accessors(records[-1])


def _accessors(record):
    for style in STYLES:
        assert accessor_header(record, style=style).isascii()


def _headers():
    return {
        f"{file}:{abi}": text.encode() for file, text in _HEADERS.items() for abi in ABIS[::7] + ABIS[3:5]
    }


TARGETS = {
    "c-header": Target(_headers, header),
}
