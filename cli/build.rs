//! Provides `extensions.zip`, which the program embeds.
//!
//! `./build.sh` builds the archive and passes its path in `SUREFOOT_EMBED`. Any other release build, such as `cargo
//! install`, builds it here. A debug build embeds nothing, to stay fast, and reads the folders beside the program.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const WASM: &str = "wasm32-unknown-unknown";

/// Variables that are set for the program's build and would break the nested Wasm build.
const REMOVED_VARIABLES: [&str; 5] =
    ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET", "CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "RUSTC_WORKSPACE_WRAPPER"];

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed=SUREFOOT_EMBED");
    let Err(problem) = write_archive() else { return ExitCode::SUCCESS };
    eprintln!("Surefoot's extensions could not be built. {problem}");
    ExitCode::FAILURE
}

fn write_archive() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let archive = match env::var_os("SUREFOOT_EMBED") {
        Some(path) => {
            rerun_if_changed(path.as_ref());
            fs::read(path)?
        }
        None if env::var("PROFILE").is_ok_and(|profile| profile == "release") => build(&out)?,
        None => vec![],
    };
    fs::write(out.join("extensions.zip"), archive)
}

fn rerun_if_changed(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Builds the archive in a copy of the repository, because a build script must not write to its source.
fn build(out: &Path) -> io::Result<Vec<u8>> {
    check_tools().map_err(io::Error::other)?;
    let (out, copy) = (out.canonicalize()?, out.join("repository"));
    fs::create_dir_all(&copy)?;
    for entry in fs::read_dir(Path::new("..").canonicalize()?)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        let is_built = ["dist", "node_modules", "target"].iter().any(|built| name == *built) || out.starts_with(&path);
        if !is_built && !name.to_string_lossy().starts_with('.') {
            rerun_if_changed(&path);
            copy_tree(&path, &copy.join(name))?;
        }
    }
    let mut script = Command::new("bash");
    // Cargo would read the script's standard output as instructions.
    script.args(["build.sh", "extensions"]).current_dir(&copy).stdout(io::stderr());
    for name in REMOVED_VARIABLES {
        script.env_remove(name);
    }
    if !script.status()?.success() {
        return Err(io::Error::other("`./build.sh extensions` failed, as it says above."));
    }
    fs::read(copy.join("target/extensions.zip"))
}

fn check_tools() -> Result<(), String> {
    let node = output_of("node", &["--print", "parseInt(process.versions.node)"]).and_then(|major| major.parse().ok());
    if node < Some(20_u32) {
        return Err("They need Node.js 20 or later. Install it from https://nodejs.org and try again.".into());
    }
    let rustc = env::var("RUSTC").unwrap_or("rustc".into());
    if !output_of(&rustc, &["--print", "target-libdir", "--target", WASM]).is_some_and(|dir| Path::new(&dir).exists()) {
        return Err(format!("They need Rust's Wasm target. Run `rustup target add {WASM}` and try again."));
    }
    output_of("bash", &["--version"]).map(drop).ok_or("They need bash on the PATH. Install it and try again.".into())
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != "target" && name != "node_modules" {
            copy_tree(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}
