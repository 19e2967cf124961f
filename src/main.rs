use clap::Parser;
use fogwright::cli::Arguments;
use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.command {
        Some(command) => command.run(arguments.json),
        None => fogwright::ui::run(arguments.file),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("fogwright: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
