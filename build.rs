//! Tells the code which OpenCV it is built with, and refuses one that it does not support before the long build.

use std::ops::RangeInclusive;
use std::path::PathBuf;

/// `scripts/install-deps` has the same.
const SUPPORTED: RangeInclusive<(u32, u32)> = (4, 5)..=(5, 0);

fn main() {
    println!("cargo::rerun-if-env-changed=OPENCV_INCLUDE_PATHS");
    println!("cargo::rustc-check-cfg=cfg(opencv, values(any()))");
    // One that the bindings find by other means, such as vcpkg, is taken to be recent.
    let Some((major, minor)) = include_paths().iter().find_map(version_in) else { return };
    if !SUPPORTED.contains(&(major, minor)) {
        println!("cargo::error=OpenCV {major}.{minor} is not supported; install a version from 4.5 to 5.0");
    }
    println!("cargo::rustc-cfg=opencv=\"{major}.{minor}\"");
}

/// Where the bindings look, in their order.
fn include_paths() -> Vec<PathBuf> {
    let named = std::env::var("OPENCV_INCLUDE_PATHS").unwrap_or_default();
    let listed = |package| pkg_config::Config::new().cargo_metadata(false).env_metadata(true).probe(package).ok();
    let listed = ["opencv5", "opencv4", "opencv"].into_iter().filter_map(listed).flat_map(|it| it.include_paths);
    named.trim_start_matches('+').split(',').map(PathBuf::from).chain(listed).collect()
}

fn version_in(folder: impl AsRef<std::path::Path>) -> Option<(u32, u32)> {
    let path = folder.as_ref().join("opencv2/core/version.hpp");
    let header = std::fs::read_to_string(&path).ok()?;
    println!("cargo::rerun-if-changed={}", path.display());
    let number = |name: &str| header.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    number("#define CV_VERSION_MAJOR").zip(number("#define CV_VERSION_MINOR"))
}
