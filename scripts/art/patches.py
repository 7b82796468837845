"""What Android 10's sources need to build with Debian 12's tools and to be hooked by frida-java-bridge."""

import re
from pathlib import Path

from scripts.build.tools import BuildError

# File, pattern, replacement.
PATCHES = [
    # These three let g++ read headers that were written for clang.
    (
        "root/usr/include/android/android-base/thread_annotations.h",
        r"^(#define THREAD_ANNOTATION_ATTRIBUTE__\(x\)).*",
        r"\1",
    ),
    ("art/libartbase/base/macros.h", r"^(#define ALWAYS_INLINE) .*", r"\1"),
    ("art/runtime/runtime.h", r"(Runtime, callee_save_methods_)\[(.*)\]\);", r"\1) + sizeof(uint64_t) * \2;"),
    # Debian's ICU has its data linked in, so there is no file to map.
    (
        "libcore/luni/src/main/native/libcore_icu_ICU.cpp",
        r"^.*icu_datamap_from_runtime_module_ = IcuDataMap.*\n(.*\n){3}",
        "",
    ),
    # With no boot image, Thread's 27 fields lie exactly 11 ArtMethods before its methods, and the bridge's layout
    # probe mistakes one array for the other. One more field breaks the coincidence.
    (
        "libcore/ojluni/src/main/java/java/lang/Thread.java",
        r"^    private volatile String name;",
        r"\g<0> private int rigPadding;",
    ),
]


def apply(work: Path) -> None:
    for name, pattern, replacement in PATCHES:
        file = work / name
        text, count = re.subn(pattern, replacement, file.read_text("utf-8"), flags=re.MULTILINE)
        if not count:
            raise BuildError(f"the patch to {name} no longer applies")
        file.write_text(text, "utf-8")
    _substitute_fdlibm(work)


def _substitute_fdlibm(work: Path) -> None:
    """Debian has no fdlibm, so StrictMath gets glibc's functions."""
    source = (work / "libcore/ojluni/src/main/native/StrictMath.c").read_text("utf-8")
    aliases = (f"#define ieee_{name} {name}\n" for name in sorted(set(re.findall(r"ieee_(\w+)", source))))
    header = work / "gen/external/fdlibm/fdlibm.h"
    header.parent.mkdir(parents=True)
    header.write_text("#include <math.h>\n" + "".join(aliases))
    (work / "gen/a/b").mkdir(parents=True)  # The source includes the header as "../../external/...".
