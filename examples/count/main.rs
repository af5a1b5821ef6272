//! The library behind flags. Try `cargo run --release --example count -- --help`.

mod flags;
mod progress;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use flags::{Flags, MoveList, Place, Rule};
use gridpaths::{ErrorKind, Grid, King, Knight, Limits, Orthogonal, Pos, Query, RightDown};

/// Why the program stops early.
enum Failure {
    Reported(ErrorKind, String),
    /// Whoever reads the output has seen enough.
    ClosedPipe,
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
            _ => Self::Reported(ErrorKind::Input, format!("cannot write the answer: {error}")),
        }
    }
}

fn main() -> ExitCode {
    match run(&Flags::parse()) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Reported(kind, message)) => {
            progress::clear();
            eprintln!("error[{kind}]: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(flags: &Flags) -> Result<(), Failure> {
    let grid = read_grid(flags)?;
    let query = describe(&grid, flags)?.limits(limits(flags));
    let mut out = BufWriter::new(io::stdout().lock());
    if flags.explain {
        writeln!(
            out,
            "{}",
            flags.modulus.map_or_else(|| query.explain(), |modulus| query.explain_mod(modulus))?
        )?;
    } else {
        if let Some(file) = &flags.svg {
            let picture = grid.heat_map_svg(&query.visits()?)?;
            let unwritable = |error| {
                Failure::Reported(
                    ErrorKind::Input,
                    format!("cannot write {}: {error}", file.display()),
                )
            };
            std::fs::write(file, picture).map_err(unwritable)?;
        }
        answer(&query, flags, &mut out)?;
    }
    Ok(out.flush()?)
}

fn read_grid(flags: &Flags) -> Result<Grid<char>, Failure> {
    let name = flags.grid.to_string_lossy();
    if let Some((rows, cols)) = name.split_once('x')
        && let (Ok(rows), Ok(cols)) = (rows.parse(), cols.parse())
    {
        return Ok(Grid::filled(rows, cols, '.'));
    }
    let text = if name == "-" {
        io::read_to_string(io::stdin())
    } else {
        std::fs::read_to_string(&flags.grid)
    };
    let text = text.map_err(|error| {
        Failure::Reported(ErrorKind::Input, format!("cannot read {name}: {error}"))
    })?;
    Ok(if flags.literal { Grid::parse_literal(&text)? } else { text.parse()? })
}

fn describe<'a>(grid: &'a Grid<char>, flags: &'a Flags) -> Result<Query<'a, char>, Failure> {
    let mut query = match &flags.moves {
        MoveList::Orthogonal => grid.paths(Orthogonal),
        MoveList::King => grid.paths(King),
        MoveList::RightDown => grid.paths(RightDown),
        MoveList::Knight => grid.paths(Knight),
        MoveList::Offsets(offsets) => grid.paths(offsets),
    };
    // A board with no test for walls is open to more counters.
    for wall in flags.blocked.chars().filter(|wall| grid.find(wall).is_some()) {
        query = query.passable(move |&cell| cell != wall);
    }
    query = flags.from.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.start(pos),
        Place::Holding(value) => query.starts_where(move |&cell| cell == value),
    });
    query = flags.to.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.end(pos),
        Place::Holding(value) => query.ends_where(move |&cell| cell == value),
    });
    query = flags.avoid.iter().fold(query, |query, &place| match place {
        Place::At(pos) => query.avoid([pos]),
        Place::Holding(value) => query.passable(move |&cell| cell != value),
    });
    query = flags.rule.iter().fold(query, |query, rule| match rule {
        Rule::Rising => query.step_if(|from, to| to.value() > from.value()),
        Rule::Falling => query.step_if(|from, to| to.value() < from.value()),
        Rule::PlusOne => query.step_if(|from, to| *to.value() as u32 == *from.value() as u32 + 1),
    });
    query = flags.band.iter().copied().fold(query, Query::band);
    query = flags.via.iter().fold(query, Query::via);
    query = flags.steps.iter().copied().fold(query, Query::steps);
    query = flags.word.iter().map(|word| word.chars()).fold(query, Query::spelling);
    query = flags.regex.iter().map(String::as_str).try_fold(query, matching)?;
    query = flags.counter.iter().map(String::as_str).fold(query, Query::using);
    let switches: [(bool, fn(_) -> _); 6] = [
        (flags.wrap, Query::wrapping),
        (flags.self_avoiding, Query::self_avoiding),
        (flags.hamiltonian, Query::hamiltonian),
        (flags.cycles, Query::cycles),
        (flags.shortest, Query::shortest),
        (flags.distinct, Query::distinct_words),
    ];
    Ok(switches.into_iter().filter(|(on, _)| *on).fold(query, |query, (_, apply)| apply(query)))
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

#[cfg(feature = "regex")]
fn matching<'a>(query: Query<'a, char>, pattern: &str) -> Result<Query<'a, char>, Failure> {
    Ok(query.matching(pattern))
}

#[cfg(not(feature = "regex"))]
fn matching<'a>(_: Query<'a, char>, _: &str) -> Result<Query<'a, char>, Failure> {
    Err(Failure::Reported(
        ErrorKind::Unsupported,
        "--regex needs a build with `--features regex`".into(),
    ))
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
