use stagelight_format::first_changed_line;

#[test]
fn layout_and_comments_are_no_change() {
    for (old, new) in [
        ("a=b+c; // d", "a =\r\n  b + c; /* e */"),
        ("#define F(x) (x+1)\na", "#  define F( x ) \\\n  (x + 1) // b\n\na"),
        ("#define A (1)", "#define A   (1)"),
        ("ab\\\ncd", "abcd"),
    ] {
        assert_eq!(first_changed_line(old, new), None, "{old}");
    }
}

#[test]
fn a_change_of_meaning_has_its_line() {
    for (old, new, line) in [
        ("a;\r\nf = x => x;", "a; f = x = > x;", 2),
        ("\n#define F (x)", "\n#define F(x)", 2),
        ("#define F(x) x", "#define F (x) x", 1),
        ("#define A \\\n 1 \\\n + 2", "#define A 1\n+ 2", 3),
        ("#define A\nb", "#define A b", 1),
        ("a\n#if B\n#endif", "a #if B\n#endif", 2),
        ("// a\n#include \"b.h\"\n#include \"a.h\"", "#include \"a.h\"\n#include \"b.h\"", 2),
        ("#include <a/b.h>", "#include <a / b.h>", 1),
        ("s = \"a b\";", "s = \"a \"\n\"b\";", 1),
        ("a = 1.#INF;", "a = 1. #INF;", 1),
        ("// a\nb;", "// a b;", 2),
        ("a;\nb;", "a; b; c;", 2),
    ] {
        assert_eq!(first_changed_line(old, new), Some(line), "{old}");
    }
}
