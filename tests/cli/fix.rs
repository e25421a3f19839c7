use std::fs;

use super::*;

#[test]
fn fixing_changes_only_the_bytes_of_the_fix() {
    let project = Project::new(&[]);
    let original = b"#version 460\r\n// caf\xe9\r\nvoid main() { subgroupBarrier(); }";
    project.write("a.comp", original);
    let result = run(&project, "check --fix");
    assert_eq!((result.status, result.stderr.as_str()), (0, "Fixed 1 file.\n"));
    let fixed = fs::read(project.path("a.comp")).unwrap();
    let (added, kept): (Vec<_>, Vec<_>) =
        fixed.split_inclusive(|&byte| byte == b'\n').partition(|line| line.starts_with(EXTENSION.as_bytes()));
    assert_eq!(kept.concat(), original);
    assert!(added.len() == 1 && added[0].ends_with(b"\r\n"));
}

#[test]
fn what_cannot_be_fixed_is_reported() {
    let project = Project::new(&[("a.comp", NO_EXTENSION), ("b.slang", WRONG_STAGE)]);
    assert_eq!(findings(&project, "--fix"), ["b.slang:3 semantic-stage"]);
    assert!(project.read("a.comp").contains(EXTENSION));
}

#[test]
fn a_file_whose_encoding_cannot_be_kept_is_left_alone() {
    let project = Project::new(&[]);
    let units = format!("\u{feff}{NO_EXTENSION}// ").encode_utf16().chain([0xd800]).collect::<Vec<_>>();
    let original: Vec<_> = units.into_iter().flat_map(u16::to_le_bytes).collect();
    project.write("a.comp", &original);
    let result = run(&project, "check --fix");
    result.assert_trouble("`a.comp` was left alone: it is not valid UTF-16");
    assert!(result.stdout.contains("missing-extension"));
    assert_eq!(fs::read(project.path("a.comp")).unwrap(), original);
}

#[test]
#[cfg(unix)]
fn fixing_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new(&[("real.comp", NO_EXTENSION)]);
    fs::set_permissions(project.path("real.comp"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real.comp", project.path("link.comp")).unwrap();
    assert_eq!(run(&project, "check --fix link.comp").status, 0);
    assert!(project.path("link.comp").is_symlink() && project.read("real.comp").contains(EXTENSION));
    assert_eq!(project.path("real.comp").metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_diff_writes_nothing() {
    let project = Project::new(&[("a.comp", NO_EXTENSION)]);
    let result = run(&project, "check --diff");
    assert!(
        result.stdout.starts_with("--- a/a.comp\n+++ b/a.comp\n") && result.stdout.contains(&format!("\n+{EXTENSION}"))
    );
    assert_eq!((result.status, project.read("a.comp").as_str()), (1, NO_EXTENSION));
}

#[test]
fn standard_input_is_fixed_to_standard_output() {
    let project = Project::new(&[("a.comp", NO_EXTENSION)]);
    let result = Run::of(command(&project, "check --fix --stdin-filename a.comp"), NO_EXTENSION.as_bytes());
    assert_eq!(project.read("a.comp"), NO_EXTENSION);
    run(&project, "check --fix");
    assert_eq!((result.status, result.stdout), (0, project.read("a.comp")));
}
