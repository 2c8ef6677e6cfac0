use std::env;
use std::process::{Command, ExitCode};

/// Asks a tool whether it is logged in, as a kernel does before it hands the tool any work.
fn preflight(tool: &str) -> Result<String, String> {
    let output = Command::new(tool)
        .args(["auth", "status"])
        .output()
        .map_err(|error| format!("cannot start: {error}"))?;
    let answer = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    if output.status.success() {
        Ok(format!("ready: {answer}"))
    } else {
        Err(format!("refused: {answer}"))
    }
}

fn main() -> ExitCode {
    let args: Vec<String> = env::args().skip(1).collect();
    let result = match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["version"] => Ok(format!("kerneld {} build {}", env!("CARGO_PKG_VERSION"), env!("BUILD_STAMP"))),
        ["preflight", tool] => preflight(tool),
        _ => Err("usage: kerneld version | kerneld preflight TOOL".to_owned()),
    };
    let (Ok(line) | Err(line)) = &result;
    println!("{line}");
    ExitCode::from(u8::from(result.is_err()))
}
