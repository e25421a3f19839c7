//! Files as people save them, and files that are no shaders.

use super::*;

#[test]
fn every_way_of_saving_gives_the_same_findings() {
    let text = format!("// NOTE\n{WRONG_STAGE}");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    let with_comment = |comment: &[u8]| [b"// ", comment, b"\n", WRONG_STAGE.as_bytes()].concat();
    let project = Project::new(&[("a.slang", &text)]);
    let expected = run(&project, "check --format short").stdout;
    assert!(expected.starts_with("a.slang:4:"));
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replacen('\n', "\r", 2).into_bytes(),
        text.trim_end().into(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        with_comment(b"caf\xe9"),
        with_comment(b"\x83\x65\x95\x5c"),
    ] {
        project.write("a.slang", &bytes);
        assert_eq!(run(&project, "check --format short").stdout, expected, "{bytes:?}");
    }
}

#[test]
fn a_binary_or_oversized_file_is_one_finding() {
    let project = Project::new(&[("binary.hlsl", "DXBC\0\0\0"), ("huge.hlsl", &" ".repeat(17 << 20))]);
    assert_eq!(findings(&project, "."), ["binary.hlsl:1 limit-exceeded", "huge.hlsl:1 limit-exceeded"]);
}

#[test]
fn including_a_folder_is_one_finding() {
    let project = Project::new(&[("a.slang", "#include \"lib\"\n"), ("lib/empty.txt", "")]);
    let output = run(&project, "check a.slang --format short").stdout;
    assert!(output.lines().count() == 1 && output.contains("it is a folder"), "{output}");
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_without_waiting_for_it() {
    let project = Project::new(&[("a.slang", "#include \"pipe.slang\"\n")]);
    assert!(Command::new("mkfifo").arg(project.path("pipe.slang")).status().unwrap().success());
    assert!(run(&project, "check --format short").stdout.contains("pipe or socket"));
    run(&project, "check pipe.slang").assert_trouble("pipe or socket");
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_count_once() {
    let project = Project::new(&[("real/b.slang", WRONG_STAGE)]);
    for (target, link) in
        [("real", "alias"), ("real/b.slang", "a.slang"), (".", "real/loop"), ("gone", "dangling.slang")]
    {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(findings(&project, "."), ["real/b.slang:3 semantic-stage"]);
    assert_eq!(findings(&project, "a.slang"), ["a.slang:3 semantic-stage"]);
}
