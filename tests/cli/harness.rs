//! A scratch folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_chesswalk");

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The words of `line` are the arguments. `_` in a word stands for a space.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.env("RUST_BACKTRACE", "0");
        command
            .current_dir(self.0.path())
            .args(line.split_whitespace().map(|word| word.replace('_', " ")));
        command
    }

    pub fn output(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// Standard output and standard error of a command that must exit with `code`.
    #[track_caller]
    pub fn exits(&self, code: i32, line: &str) -> (String, String) {
        let output = self.output(line);
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(code),
            "chesswalk {line}\n{stdout}{stderr}"
        );
        (stdout, stderr)
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.exits(0, line).0
    }

    /// What a command prints with `--format json`.
    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{line} --format json"))).unwrap()
    }

    /// Runs a script in which `$0` is the binary.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script, BINARY]).current_dir(self.0.path());
        command
    }

    /// What a command says on standard error besides its opening line and its progress.
    #[track_caller]
    pub fn warnings(&self, line: &str) -> String {
        self.exits(0, &format!("{line} --quiet")).1
    }

    /// Copies a folder that release 2.0.0 wrote.
    pub fn released_2_0(&self, name: &str) {
        self.copy(
            &format!(
                "{}/tests/fixtures/release-2.0.0/{name}",
                env!("CARGO_MANIFEST_DIR")
            ),
            name,
        );
    }

    /// Copies a folder that release 1.1.0 wrote.
    pub fn released_1_1(&self, name: &str) {
        self.copy(
            &format!(
                "{}/tests/fixtures/release-1.1.0/{name}",
                env!("CARGO_MANIFEST_DIR")
            ),
            name,
        );
    }

    /// Copies a folder that release 1.0.0 wrote.
    pub fn released(&self, name: &str) {
        self.copy(
            &format!(
                "{}/tests/fixtures/release-1.0.0/{name}",
                env!("CARGO_MANIFEST_DIR")
            ),
            name,
        );
    }

    /// Appends to the last record of a journal as a faulty machine would have: with a good checksum.
    pub fn forge_record(&self, journal: &str, suffix: &str) {
        let text = self.read(journal);
        let header = &text.lines().next().unwrap()[9..];
        let last = text.lines().last().unwrap();
        self.edit(journal, last, &seal(header, &format!("{}{suffix}", &last[9..])));
    }

    /// The command must exit with `code`, and give one line that holds `cause`.
    #[track_caller]
    pub fn fails(&self, code: i32, line: &str, cause: &str) {
        let (_, stderr) = self.exits(code, &format!("{line} --quiet"));
        assert!(
            stderr.contains(cause) && stderr.lines().count() == 1,
            "chesswalk {line}: expected '{cause}' in\n{stderr}"
        );
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} has no '{from}'");
        self.write(name, text.replacen(from, to, 1));
    }

    pub fn copy(&self, from: &str, to: &str) {
        let _ = fs::remove_dir_all(self.path(to));
        fs::create_dir_all(self.path(to)).unwrap();
        for entry in fs::read_dir(self.path(from)).unwrap().map(Result::unwrap) {
            let [from, to] = [from, to].map(|dir| format!("{dir}/{}", entry.file_name().display()));
            if entry.path().is_dir() {
                self.copy(&from, &to)
            } else {
                self.write(&to, fs::read(entry.path()).unwrap())
            }
        }
    }

    /// The journal of the job whose file name starts with `job`.
    pub fn journal(&self, dir: &str, job: &str) -> Option<String> {
        let names = fs::read_dir(self.path(dir).join("journal"))
            .ok()?
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names
            .filter(|name| name.starts_with(job) && name.ends_with(".log"))
            .map(|name| format!("{dir}/journal/{name}"))
            .next()
    }
}

/// A line of a journal or a ledger, with the checksum that docs/formats.md describes.
pub fn seal(context: &str, payload: &str) -> String {
    format!(
        "{:08x} {payload}",
        crc32fast::hash(format!("{context}{payload}").as_bytes())
    )
}

/// What the checksums of the knight's ledger take in.
pub const KNIGHT_CONTEXT: &str = "format=4 moves=-2,-1;-2,1;-1,-2;-1,2;1,-2;1,2;2,-1;2,1 slides=false";

/// Changes a ledger as a faulty engine would have: with a good checksum.
pub fn forge(scratch: &Scratch, dir: &str, from: &str, to: &str) {
    let name = format!("{dir}/ledger.txt");
    let line = scratch
        .read(&name)
        .lines()
        .find(|line| line.contains(from))
        .unwrap()
        .to_owned();
    scratch.edit(
        &name,
        &line,
        &seal(KNIGHT_CONTEXT, &line[9..].replacen(from, to, 1)),
    );
    for view in ["table", "polynomials", "boxes", "totals"] {
        fs::remove_file(scratch.path(&format!("{dir}/{view}.csv"))).unwrap();
    }
}
