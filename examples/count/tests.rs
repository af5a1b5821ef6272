//! Whole command lines, and what they print.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, process};

use super::{ErrorKind, Failure, Flags, run};

/// The output or the input error of a command line, in which `FILE` is a file that holds `text`.
fn count(text: &str, line: &str) -> Result<String, String> {
    static FILES: AtomicUsize = AtomicUsize::new(0);
    let name = format!("gridpaths-{}-{}", process::id(), FILES.fetch_add(1, Ordering::Relaxed));
    let (file, mut out) = (env::temp_dir().join(name), Vec::new());
    fs::write(&file, text).unwrap();
    let words =
        line.split(' ').map(|word| if word == "FILE" { file.as_os_str() } else { word.as_ref() });
    let outcome = run(&Flags::read(["count".as_ref()].into_iter().chain(words)), &mut out);
    fs::remove_file(file).unwrap();
    match outcome {
        Ok(()) => Ok(String::from_utf8(out).unwrap().trim().to_owned()),
        Err(Failure::Reported(ErrorKind::Input, message)) => Err(message),
        Err(_) => panic!("`{line}` failed, and not for its input"),
    }
}

#[test]
fn a_start_or_an_end_must_be_on_a_cell() {
    for flag in ["--from", "--to"] {
        assert_eq!(count("S..", &format!("FILE --moves king --steps 1 {flag} S")).unwrap(), "1");
        let message =
            count("S..", &format!("FILE --moves king --steps 1 {flag} S {flag} E")).unwrap_err();
        assert!(message.starts_with(&format!("{flag} E matches no cell")), "{message}");
    }
}

#[test]
fn only_a_moving_ai_map_has_walls_of_its_own() {
    let (rows, line) = (".@OG\nTW.S", "FILE --moves king --steps 0");
    let map = format!("type octile\nheight 2\nwidth 4\nmap\n{rows}");
    assert_eq!(count(&map, line).unwrap(), "4");
    assert_eq!(count(&map, &format!("{line} --blocked S")).unwrap(), "3");
    assert_eq!(count(&format!("```\n{map}\n```"), line).unwrap(), "4");
    assert_eq!(count(rows, line).unwrap(), "8");
}

#[test]
fn every_mark_is_a_pair_or_an_error() {
    let line = "FILE --moves orthogonal --pairs";
    assert_eq!(count("a...a\n_..._", line).unwrap(), "1");
    assert_eq!(count("a.a\nX.X", &format!("{line} --blocked X")).unwrap(), "1");
    assert!(count("a...a\n....*", line).unwrap_err().contains("'*' on two cells, not on 1"));
    assert!(count("...", line).unwrap_err().contains("no mark"));
}

#[test]
fn objectives_apply_in_the_order_of_their_flags() {
    let line = "FILE --moves orthogonal --from 0,0 --to 0,2 --self-avoiding --optimum";
    for (flags, optimum) in [
        ("--shortest --cheapest", "2"),
        ("--cheapest --shortest", "4"),
        ("--highest --longest", "12"),
        ("--longest --highest", "4"),
        ("--least-sum --shortest", "5"),
        ("--greatest-sum --longest", "13"),
    ] {
        assert_eq!(count("191\n111", &format!("{line} {flags}")).unwrap(), optimum, "{flags}");
    }
}

#[test]
fn a_format_is_the_way_out_of_a_refusal() {
    let diamond = "    C\n  C A C\nC A T A C\n  C A C\n    C\n";
    let line = "FILE --moves orthogonal --word CAT";
    assert!(count(diamond, line).unwrap_err().contains("parse_spaced"));
    assert_eq!(count(diamond, &format!("{line} --format spaced")).unwrap(), "12");

    let maze = "+---+---+\n| S     |\n+---+   +\n| G     |\n+---+---+";
    let line = "FILE --moves orthogonal --from S --to G --shortest --optimum";
    assert!(count(maze, line).unwrap_err().contains("parse_maze"));
    assert_eq!(count(maze, &format!("{line} --format maze")).unwrap(), "3");
    assert_eq!(count(maze, "FILE --format maze --moves king --wrap --steps 1").unwrap(), "6");
    let corridor = "+-+-+-+\n|     |\n+-+-+-+";
    assert_eq!(count(corridor, "FILE --format maze --moves king --wrap --steps 1").unwrap(), "4");
    assert_eq!(count(maze, &format!("{line} --literal")).unwrap(), "2");
}

#[test]
fn the_results_of_many_jobs_are_joined_only_if_all_are_there() {
    let line = "40x40 --moves right-down --from 0,0 --to 39,39";
    let job =
        |modulus| format!("{} {modulus}", count("", &format!("{line} --mod {modulus}")).unwrap());
    let moduli = count("", &format!("{line} --moduli")).unwrap();
    let results = Vec::from_iter(moduli.lines().map(job));
    let combine = |text: &str| count(text, &format!("{line} --combine FILE"));
    assert_eq!(combine(&results.join("\r\n")), count("", line));
    assert!(combine(&results[1..].join("\n")).unwrap_err().contains("moduli"));
    // A job that failed wrote only its modulus.
    assert!(combine(&moduli).unwrap_err().starts_with("line 1"));
}
