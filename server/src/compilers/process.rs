//! Finds and runs other programs, with no shell.

use std::env;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use wait_timeout::ChildExt;

pub const TIME_LIMIT: Duration = Duration::from_secs(30);
pub const MAX_OUTPUT_BYTES: u64 = 4 << 20;

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

/// Never looks in the working folder, nor in a relative entry of `PATH`: they may be a stranger's repository.
pub fn find_program(name: &str, chosen: Option<&Path>) -> Result<PathBuf> {
    let wanted = chosen.unwrap_or(Path::new(name));
    let is_bare = wanted.file_name() == Some(wanted.as_os_str());
    ensure!(is_bare || wanted.is_absolute(), "the path of {name}, `{}`, must be absolute", wanted.display());
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()))?;
    let found = which::which_in_global(wanted, Some(folders)).into_iter().flatten().find(|found| found.is_absolute());
    found.with_context(|| format!("cannot find `{}`{}", wanted.display(), if is_bare { " on PATH" } else { "" }))
}

pub fn run(command: Command, limit: Duration) -> Result<Finished> {
    run_with_input(command, Stdio::null(), limit)
}

/// Output goes to files, which unlike pipes never fill up and never wait for a child's children.
pub fn run_with_input(mut command: Command, input: Stdio, limit: Duration) -> Result<Finished> {
    let name = Path::new(command.get_program()).display().to_string();
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.spawn().with_context(|| format!("cannot start `{name}`"))?;
    let Some(status) = child.wait_timeout(limit)? else {
        child.kill()?;
        child.wait()?;
        bail!("`{name}` was stopped after {limit:?}");
    };
    Ok(Finished { status, stdout: text_of(stdout)?, stderr: text_of(stderr)? })
}

fn text_of(mut file: File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refuses_a_path_relative_to_the_working_folder() {
        let error = find_program("slangc", Some(Path::new("tools/slangc"))).unwrap_err();
        assert_eq!(error.to_string(), "the path of slangc, `tools/slangc`, must be absolute");
    }

    #[test]
    fn takes_an_absolute_path() {
        let own = env::current_exe().unwrap();
        assert_eq!(find_program("slangc", Some(&own)).unwrap(), own);
    }

    #[test]
    #[cfg(unix)]
    fn stops_a_program_at_the_limit() {
        let mut command = Command::new("sleep");
        command.arg("600");
        assert_eq!(
            run(command, Duration::from_millis(10)).err().unwrap().to_string(),
            "`sleep` was stopped after 10ms"
        );
    }
}
