//! Refuses an OpenCV that is too old before the long build, and warns of one that is newer than any that was tried.
//! It also gives a Windows program its icon.

use std::path::PathBuf;

/// `scripts/install-deps` has the same.
const OLDEST: (u32, u32) = (4, 5);
const NEWEST_TRIED: (u32, u32) = (5, 0);

fn main() {
    println!("cargo::rerun-if-env-changed=OPENCV_INCLUDE_PATHS");
    println!("cargo::rustc-check-cfg=cfg(opencv_has_old_aruco)");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-pc-windows-gnu") {
        link_icon();
    }
    // One that the bindings find by other means, such as vcpkg, is taken to be recent.
    let found = cfg!(feature = "opencv").then(|| include_paths().iter().find_map(version_in)).flatten();
    let Some(version @ (major, minor)) = found else { return };
    if version < OLDEST {
        println!("cargo::error=OpenCV {major}.{minor} is too old; install 4.5 or later, or add --no-default-features");
    } else if version > NEWEST_TRIED {
        println!("cargo::warning=OpenCV {major}.{minor} has not been tried; if it fails, add --no-default-features");
    } else if version < (4, 7) {
        println!("cargo::rustc-cfg=opencv_has_old_aruco");
    }
}

#[allow(clippy::disallowed_types, reason = "it runs on the machine that builds")]
fn link_icon() {
    let object = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default()).join("icon.o");
    let mut compiler = std::process::Command::new(if cfg!(windows) { "windres" } else { "x86_64-w64-mingw32-windres" });
    println!("cargo::rerun-if-changed=packaging/tablesight.ico");
    if compiler.current_dir("packaging").arg("tablesight.rc").arg(&object).status().is_ok_and(|it| it.success()) {
        println!("cargo::rustc-link-arg-bin=tablesight={}", object.display());
    } else {
        println!("cargo::warning=windres failed, so the program has no icon");
    }
}

/// Where the bindings look, in their order.
fn include_paths() -> Vec<PathBuf> {
    let named = std::env::var("OPENCV_INCLUDE_PATHS").unwrap_or_default();
    let listed = |package| pkg_config::Config::new().cargo_metadata(false).env_metadata(true).probe(package).ok();
    let listed = ["opencv5", "opencv4", "opencv"].into_iter().filter_map(listed).flat_map(|it| it.include_paths);
    named.trim_start_matches('+').split(',').map(PathBuf::from).chain(listed).collect()
}

#[allow(clippy::disallowed_methods, reason = "it runs on the machine that builds")]
fn version_in(folder: impl AsRef<std::path::Path>) -> Option<(u32, u32)> {
    let path = folder.as_ref().join("opencv2/core/version.hpp");
    let header = std::fs::read_to_string(&path).ok()?;
    println!("cargo::rerun-if-changed={}", path.display());
    let number = |name: &str| header.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
    number("#define CV_VERSION_MAJOR").zip(number("#define CV_VERSION_MINOR"))
}
