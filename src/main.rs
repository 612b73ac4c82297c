//! The `spritebounds` command.

fn main() -> std::process::ExitCode {
    spritebounds::cli::main()
}
