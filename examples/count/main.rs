//! The library behind flags. Try `cargo run --release --example count -- --help`.

mod describe;
mod flags;
mod input;
mod progress;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use describe::describe;
use flags::Flags;
use gridpaths::{Answer, ErrorKind, Grid, Limits, Pos, Query, Usage};
use input::Input;

/// Why the program stops early.
enum Failure {
    Reported(ErrorKind, String),
    /// Whoever reads the output has seen enough.
    ClosedPipe,
}

impl Failure {
    fn input(message: String) -> Self {
        Self::Reported(ErrorKind::Input, message)
    }
}

impl From<gridpaths::Error> for Failure {
    fn from(error: gridpaths::Error) -> Self {
        Self::Reported(error.kind(), error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::input(format!("cannot write the answer: {error}")),
        }
    }
}

fn main() -> ExitCode {
    match run(&Flags::read(std::env::args_os()), &mut BufWriter::new(io::stdout().lock())) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Reported(kind, message)) => {
            progress::clear();
            eprintln!("error[{kind}]: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: &Flags, out: &mut impl Write) -> Result<(), Failure> {
    let input = read_input(flags)?;
    let query = describe(&input, flags)?.limits(limits(flags));
    if flags.explain {
        writeln!(out, "{}", query.explain_for(kind_of_answer(flags), flags.modulus)?)?;
    } else {
        if let Some(file) = &flags.svg {
            let picture = input.grid.heat_map_svg(&query.visits()?)?;
            let unwritable =
                |error| Failure::input(format!("cannot write {}: {error}", file.display()));
            std::fs::write(file, picture).map_err(unwritable)?;
        }
        answer(&query, flags, out)?;
    }
    Ok(out.flush()?)
}

fn read_input(flags: &Flags) -> Result<Input, Failure> {
    if let Some((rows, cols)) = flags.grid.to_string_lossy().split_once('x')
        && let (Ok(rows), Ok(cols)) = (rows.parse(), cols.parse())
    {
        return Ok(Grid::filled(rows, cols, '.').into());
    }
    Ok(Input::read(&read_text(&flags.grid)?, flags.format)?)
}

/// What a file holds, or standard input for `-`.
fn read_text(file: &Path) -> Result<String, Failure> {
    let text = if file == Path::new("-") {
        io::read_to_string(io::stdin())
    } else {
        std::fs::read_to_string(file)
    };
    text.map_err(|error| Failure::input(format!("cannot read {}: {error}", file.display())))
}

/// The residue and the modulus on each line that is not blank.
fn read_residues(file: &Path) -> Result<Vec<(u64, u64)>, Failure> {
    let text = read_text(file)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let pair = |(number, line): (u64, &str)| match line
        .split_whitespace()
        .map(str::parse)
        .collect::<Vec<_>>()[..]
    {
        [Ok(residue), Ok(modulus)] => Ok((residue, modulus)),
        _ => Err(Failure::input(format!("line {number}: {line:?} is not `residue modulus`"))),
    };
    lines.map(pair).collect()
}

fn limits(flags: &Flags) -> Limits {
    let mut limits = progress::show(Limits::new());
    limits = flags.threads.into_iter().fold(limits, Limits::threads);
    limits = flags.time_limit.into_iter().fold(limits, Limits::time);
    flags
        .memory_limit
        .map(|mib| mib.saturating_mul(1 << 20))
        .into_iter()
        .fold(limits, Limits::memory)
}

fn kind_of_answer(flags: &Flags) -> Answer {
    let kinds = [
        (flags.sample.is_some(), Answer::Samples),
        (flags.list.is_some(), Answer::Paths),
        (flags.up_to.is_some(), Answer::UpTo),
        (flags.optimum, Answer::Optimum),
        (flags.edges, Answer::Edges),
        (flags.by_length, Answer::ByLength),
        (flags.by_width, Answer::ByWidth),
        (flags.generating_function, Answer::GeneratingFunction),
    ];
    kinds.into_iter().find(|&(is_asked, _)| is_asked).map_or(Answer::Total, |(_, kind)| kind)
}

fn answer(query: &Query<'_, char>, flags: &Flags, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(count) = flags.sample {
        sample(query, count, flags.seed, out)?;
    } else if let Some(count) = flags.list.filter(|_| flags.distinct) {
        for word in query.words()?.take(count) {
            writeln!(out, "{}", String::from_iter(word?))?;
        }
    } else if let Some(count) = flags.list {
        for path in query.iter()?.take(count) {
            write_path(&path?, out)?;
        }
    } else if let Some(bound) = flags.up_to {
        writeln!(out, "{}", query.count_up_to(bound)?)?;
    } else if flags.edges {
        for ((one, other), usage) in query.edges()?.iter() {
            let usage = if usage == Usage::Always { "always" } else { "sometimes" };
            writeln!(out, "{},{} {},{} {usage}", one.row, one.col, other.row, other.col)?;
        }
    } else if flags.optimum {
        writeln!(
            out,
            "{}",
            query.optimum_as::<i128>()?.map_or("none".into(), |best| best.to_string())
        )?;
    } else if flags.by_width {
        let counts = match flags.modulus {
            Some(modulus) => query.by_width_mod(modulus)?.into_iter().map(Into::into).collect(),
            None => query.by_width()?,
        };
        (1..)
            .zip(counts)
            .try_for_each(|(width, count): (u64, _)| writeln!(out, "{width} {count}"))?;
    } else if flags.generating_function {
        let function = query.generating_function()?;
        for polynomial in [function.numerator(), function.denominator()] {
            writeln!(
                out,
                "{}",
                Vec::from_iter(polynomial.iter().map(ToString::to_string)).join(" ")
            )?;
        }
    } else if let Some(file) = &flags.combine {
        writeln!(out, "{}", query.combine_residues(read_residues(file)?)?)?;
    } else if flags.moduli {
        query.moduli()?.iter().try_for_each(|modulus| writeln!(out, "{modulus}"))?;
    } else {
        match (flags.by_length, flags.modulus) {
            (true, Some(modulus)) => query
                .by_length_mod(modulus)?
                .iter()
                .try_for_each(|(steps, count)| writeln!(out, "{steps} {count}"))?,
            (true, None) => query
                .by_length()?
                .iter()
                .try_for_each(|(steps, count)| writeln!(out, "{steps} {count}"))?,
            (false, Some(modulus)) => writeln!(out, "{}", query.count_mod(modulus)?)?,
            (false, None) => writeln!(out, "{}", query.count()?)?,
        }
    }
    Ok(())
}

fn write_path(path: &[Pos], out: &mut impl Write) -> io::Result<()> {
    let cells: Vec<_> = path.iter().map(|pos| format!("{},{}", pos.row, pos.col)).collect();
    writeln!(out, "{}", cells.join(" "))
}

#[cfg(feature = "rand")]
fn sample(
    query: &Query<'_, char>,
    count: usize,
    seed: Option<u64>,
    out: &mut impl Write,
) -> Result<(), Failure> {
    use rand::{SeedableRng, rngs::StdRng};
    use std::hash::{BuildHasher, RandomState};

    let mut rng = StdRng::seed_from_u64(seed.unwrap_or_else(|| RandomState::new().hash_one(())));
    let sampler = query.sampler()?;
    for _ in 0..count {
        let Some(path) = sampler.sample(&mut rng)? else {
            break;
        };
        write_path(&path, out)?;
    }
    Ok(())
}

#[cfg(not(feature = "rand"))]
fn sample(
    _: &Query<'_, char>,
    _: usize,
    _: Option<u64>,
    _: &mut impl Write,
) -> Result<(), Failure> {
    Err(Failure::Reported(
        ErrorKind::Unsupported,
        "--sample needs a build with `--features rand`".into(),
    ))
}
