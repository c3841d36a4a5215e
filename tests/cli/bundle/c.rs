//! C and C++ with the user's own headers.

use super::{FELL_BACK, assert_holds, bundled, output_alone};
use crate::space::{Space, has};

fn showing(head: &str, expression: &str) -> String {
    format!("#include <stdio.h>\n{head}\nint main() {{ printf(\"%d\\n\", (int)({expression})); }}\n")
}

#[test]
fn headers_are_inlined_once_and_in_place() {
    if !has("g++") {
        return;
    }
    let space = Space::adding();
    let head = r##"#pragma GCC optimize("O2")
#include "once.h" /* a comment that opens here
#include "not/there.h"
and ends here */
  #  include "sub/../once.h"
#include <lib/guarded.hpp> // mine
#include \
    "ping.h"
// #include "commented.h" \
#include "commented.h"
const char *raw = R"x(
#include "once.h"
)" )x";
const int big = 1'000; const char quote = '"'; /*
#include "commented.h" */
#define X(n) + n
const int twice = 0
#include "list.inc"
#include "list.inc"
;"##;
    space.file("judge.toml", "include_paths = [\"library\"]").file("sub/x", "");
    space.file("a.cpp", showing(head, "one + guarded + ping + pong + twice - 3 + (raw[1] != '#')"));
    space.file("once.h", "\u{feff}#pragma once\r\n// Its remark.\r\nconst int one = 1; // no line end");
    let guarded = "/* licence */\n#ifndef G\n#define G\n#include \"beside.hpp\"\n#include \"../../once.h\"\n#endif // G\n";
    space.file("library/lib/guarded.hpp", guarded).file("library/lib/beside.hpp", "const int guarded = 1;");
    space.file("ping.h", "#pragma once\n#include \"pong.h\"\nconst int ping = 1;\n#define LAST \\");
    space.file("pong.h", "#if !defined(PONG)\n#define PONG\n#include \"ping.h\"\n#include <lib/guarded.hpp>\nconst int pong = 1;\n#endif");
    space.file("list.inc", "X(1)").file("commented.h", "#error never");

    let done = bundled(&space, "p a.cpp");
    assert_holds(&done, &["// Its remark.", "// mine", "#include <stdio.h>"], &["#pragma once", "#error"]);
    for text in ["const int one", "licence"] {
        assert_eq!(done.stdout.matches(text).count(), 1, "{text}");
    }
    assert!(done.stdout.find("#pragma GCC") < done.stdout.find("const int one"));
    assert_eq!(output_alone(&done, "b.cpp", "g++ -Werror"), "3\n");
}

#[test]
fn a_conditional_include_does_not_use_up_a_header() {
    if !has("gcc") {
        return;
    }
    let space = Space::adding();
    let head = "#if __GNUC__ < 2\n#include \"three.h\"\n#endif\n#include \"three.h\"\n\
                #if __GNUC__ > 2\n#include \"zero.h\"\n#endif\n#include \"zero.h\"\n\
                #ifdef LOCAL\n#include \"debug.h\"\n#include \"on my laptop.h\"\n#endif\n\
                #ifndef ONLINE_JUDGE\n#include \"debug.h\"\n#endif";
    space.file("a.c", showing(head, "three + zero")).file("debug.h", "int debugging;");
    space.file("three.h", "#pragma once\nint three = 3;").file("zero.h", "#pragma once\nint zero = 0;");
    let done = bundled(&space, "p a.c").says("debug.h is left out");
    assert_holds(&done, &[], &["debugging"]);

    // Only a system header shows that this branch is taken.
    space.file("a.c", showing("#ifdef EOF\n#include \"three.h\"\n#endif", "three"));
    space.run("bundle p a.c").exits(0).says(FELL_BACK);
    let asking = "#if __has_include(\"three.h\")\n#include \"three.h\"\n#else\nint three = 4;\n#endif";
    space.file("a.c", showing(asking, "three"));
    space.run("bundle p a.c").exits(0).says(FELL_BACK).says("failed a test");
}

#[test]
fn a_file_may_include_itself() {
    if !has("gcc") {
        return;
    }
    let space = Space::adding();
    let source = format!(
        "#include \"zero.h\"\n#ifndef SECOND\n#define SECOND\n{}#else\n#include \"three.h\"\n#endif\n",
        showing("#include \"a.c\"", "three + zero")
    );
    space.file("a.c", source).file("three.h", "int three = 3;").file("zero.h", "#pragma once\nint zero = 0;");
    assert_eq!(output_alone(&bundled(&space, "p a.c"), "other.c", "gcc"), "3\n");
}

#[test]
fn the_bundle_gets_none_of_the_users_folders_or_macros() {
    if !has("gcc") {
        return;
    }
    let space = Space::adding();
    space.file("library/three.h", b"int three = 3; // \x82\xa0\n");
    let flags = format!("[languages.c]\nflags = [\"-I\", {:?}, \"-DMINE=1\"]", space.path("library"));
    space.file("judge.toml", flags).file("a.c", showing("#include <three.h>", "three * MINE"));
    let failed = space.run("bundle p a.c -o out.c").exits(1);
    failed.says("builds where it is, but not as one file").says("-DMINE=1` from [languages.c]");
    space.file("a.c", showing("#include <three.h>\n#ifndef MINE\n#define MINE 1\n#endif", "three * MINE"));
    bundled(&space, "p a.c -o out.c");
    assert!(std::fs::read(space.path("out.c")).unwrap().windows(2).any(|pair| pair == b"\x82\xa0"));

    let by_macro = format!("#define HEADER {:?}\n#include HEADER", space.path("library/three.h"));
    space.file("a.c", showing(&by_macro, "three"));
    space.run("bundle p a.c").exits(1).says("a.c:3: `#include HEADER` is not inlined");
    space.run("bundle p a.c -D X").exits(2).says("leave out `-D X`");

    space.file("a.c", showing("#include \"round.h\"", "3")).file("round.h", "#include \"round.h\"");
    space.run("bundle p a.c").exits(1).says("round.h -> round.h; start round.h with `#pragma once`");
    space.file("round.h", "#pragma once\n#include \"round.h\"");
    bundled(&space, "p a.c");
}

#[test]
fn a_header_loses_its_comments_only_for_the_limit() {
    if !has("gcc") {
        return;
    }
    let space = Space::adding();
    let header = format!("{}#define THREE /* one\n two */ \\\n    3\n", "// A long remark.\n".repeat(4000));
    space.file("a.c", showing("// Mine.\n#include \"three.h\"", "THREE")).file("three.h", header);
    assert_holds(&bundled(&space, "p a.c --site atcoder"), &["A long remark"], &[]);
    assert_holds(&bundled(&space, "p a.c --site codeforces"), &["// Mine."], &["A long remark"]);
}
