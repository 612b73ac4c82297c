//! The `spritebounds` command.

#[global_allocator]
static ALLOCATOR: spritebounds::cli::Allocator = spritebounds::cli::Allocator;

fn main() -> std::process::ExitCode {
    spritebounds::cli::main()
}
