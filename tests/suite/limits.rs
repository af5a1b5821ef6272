//! Every counter heeds the limits. How promptly is measured in `benches/limits.rs`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridpaths::{Error, ErrorKind, Grid, King, Limits, Orthogonal, Query, RightDown};

/// Calls `check` with work of some milliseconds or more for each counter.
fn for_each_counter(mut check: impl FnMut(&str, Query<'_, ()>)) {
    let [huge, large, medium, twelve, six] =
        [200_000, 3000, 150, 12, 6].map(|side| Grid::open(side, side));
    let strip = Grid::open(5, 3000);
    for (name, query) in [
        ("closed-form", huge.paths(RightDown).corner_to_corner()),
        (
            "sparse-walls",
            large
                .paths(RightDown)
                .corner_to_corner()
                .avoid((1..30).map(|index| (index * 90, index * 80))),
        ),
        ("waypoint-product", huge.paths(RightDown).corner_to_corner().via((90_000, 70_000))),
        ("layered", medium.paths(King).steps(100)),
        ("layered", medium.paths(King).steps(20).wrapping()),
        ("layered", large.paths(RightDown).corner_to_corner()),
        ("recurrence", six.paths(King).steps(50_000)),
        ("strip", strip.paths(Orthogonal).corner_to_corner().self_avoiding()),
        ("ranked-frontier", twelve.paths(Orthogonal).corner_to_corner().self_avoiding()),
        ("hashed-frontier", six.paths(King).self_avoiding()),
        ("enumerate", six.paths(Orthogonal).corner_to_corner().self_avoiding()),
    ] {
        check(name, query.using(name));
    }
}

#[test]
fn progress_rises_to_the_end_and_can_cancel() {
    for_each_counter(|name, query| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        query
            .clone()
            .limits(Limits::new().on_progress(move |done| log.lock().unwrap().push(done)))
            .count()
            .unwrap();
        let seen = seen.lock().unwrap();
        assert!(
            seen.len() > 1 && seen.is_sorted_by(|a, b| a < b) && seen.last() == Some(&1.0),
            "{name}: {seen:?}"
        );

        let flag = Arc::new(AtomicBool::new(false));
        let limits = Limits::new()
            .cancel_on(Arc::clone(&flag))
            .on_progress(move |_| flag.store(true, Ordering::Relaxed));
        assert_eq!(query.limits(limits).count(), Err(Error::Cancelled), "{name}");
    });
}

#[test]
fn too_little_memory_or_time_is_an_error() {
    for_each_counter(|name, query| {
        let error = query.clone().limits(Limits::new().memory(2000)).count().unwrap_err();
        assert!(
            matches!(error, Error::Memory { needed: 2001.., limit: 2000, .. }),
            "{name}: {error}"
        );
        assert_eq!(
            query.limits(Limits::new().time(Duration::ZERO)).count().unwrap_err().kind(),
            ErrorKind::Time,
            "{name}"
        );
    });
}

#[test]
fn a_time_limit_ends_endless_work() {
    let board = Grid::open(9, 9);
    let paths =
        board.paths(King).self_avoiding().limits(Limits::new().time(Duration::from_millis(50)));
    assert_eq!(paths.clone().using("enumerate").count().unwrap_err().kind(), ErrorKind::Time);
    assert_eq!(paths.nth(u128::MAX).unwrap_err().kind(), ErrorKind::Time);
    let last = paths.iter().and_then(|paths| paths.last().unwrap());
    assert_eq!(last.unwrap_err().kind(), ErrorKind::Time);
}

#[test]
fn the_dp_keeps_a_few_layers() {
    let (board, limits) = (Grid::open(100, 100), Limits::new().memory(400 << 10));
    assert!(
        board
            .paths(King)
            .steps(5000)
            .using("layered")
            .limits(limits.clone())
            .count_mod(1009)
            .is_ok()
    );
    let letters = Grid::from_fn(100, 100, |_| 'a').unwrap();
    let spelt = letters.paths(King).spelling(['a'; 501]).limits(limits).count_mod(1009);
    assert_eq!(spelt, board.paths(King).steps(500).count_mod(1009));
}

#[test]
fn a_panic_in_a_closure_is_passed_on_while_threads_run() {
    let (board, large) = (Grid::open(9, 9), Grid::open(4000, 4000));
    let endless = board
        .paths(King)
        .self_avoiding()
        .path_if(|path| path[0] != (0, 0) || path.len() < 80 || panic!("mine"));
    let waves = large
        .paths(RightDown)
        .corner_to_corner()
        .passable_at(|pos| pos != (3000, 3000) || panic!("mine"));
    for query in [endless, waves] {
        let panic = catch_unwind(AssertUnwindSafe(|| query.count_mod(7))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"mine"));
    }
}
