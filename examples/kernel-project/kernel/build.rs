use std::time::{SystemTime, UNIX_EPOCH};

/// Stamps each build, so that a run shows whether two sandboxes got the same one.
fn main() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).expect("the clock is after 1970");
    println!("cargo:rustc-env=BUILD_STAMP={:x}", now.as_nanos());
}
