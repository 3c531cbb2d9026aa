fn main() -> std::process::ExitCode {
    tablesight::run()
}
