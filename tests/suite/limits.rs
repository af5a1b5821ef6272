//! Every counter heeds the limits. How promptly is measured in `benches/limits.rs`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gridpaths::{BigUint, Error, ErrorKind, Grid, King, Limits, Orthogonal, Query, RightDown};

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
        ("sum", huge.paths(RightDown).corner_to_corner().end((190_000, 170_000))),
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
fn too_little_memory_is_an_error() {
    for_each_counter(|name, query| {
        let error = query.limits(Limits::new().memory(2000)).count().unwrap_err();
        assert!(
            matches!(error, Error::Memory { needed: 2001.., limit: 2000, .. }),
            "{name}: {error}"
        );
    });
}

/// The first report of progress shows that the counter is at work, and sleeps its time away.
#[test]
fn time_that_runs_out_while_a_counter_works_is_an_error() {
    for_each_counter(|name, query| {
        // On a busy machine a short limit may pass before the counter begins.
        let has_begun =
            [20, 200, 2000, 20_000].map(Duration::from_millis).into_iter().any(|limit| {
                let begun = Arc::new(AtomicBool::new(false));
                let flag = Arc::clone(&begun);
                let limits = Limits::new().time(limit).on_progress(move |done| {
                    if done < 1.0 && !flag.swap(true, Ordering::Relaxed) {
                        std::thread::sleep(limit);
                    }
                });
                let error = query.clone().limits(limits).count().err();
                assert_eq!(error.map(|error| error.kind()), Some(ErrorKind::Time), "{name}");
                begun.load(Ordering::Relaxed)
            });
        assert!(has_begun, "{name}");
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

/// Asserts that a table of at least so many bytes is refused under any lower limit.
#[track_caller]
fn assert_is_charged<R>(
    query: &Query<'_, ()>,
    bytes: usize,
    table: impl Fn(&Query<'_, ()>) -> Result<R, Error>,
) {
    let outcome = |limit| table(&query.clone().limits(Limits::new().memory(limit))).err();
    assert_eq!(outcome(bytes - 1).map(|error| error.kind()), Some(ErrorKind::Memory));
    assert_eq!(outcome(20 * bytes), None);
}

#[test]
fn a_table_counts_against_the_memory_limit() {
    let (pair, board) = (Grid::open(1, 2), Grid::open(500, 400));
    let entries = 200_000;
    let pacing = pair.paths(King).steps(..entries as u64);
    assert_is_charged(&pacing, entries * size_of::<(u64, u64)>(), |it| it.by_length_mod(1009));
    assert_is_charged(&pacing, entries * size_of::<(u64, BigUint)>(), |it| it.by_length());
    let step = board.paths(King).start((9, 9)).steps(1);
    assert_is_charged(&step, entries * size_of::<u64>(), |it| it.by_end_mod(1009));
    assert_is_charged(&step, entries * size_of::<BigUint>(), |it| it.by_end());
    assert_is_charged(&step, entries * size_of::<u64>(), |it| it.visits_mod(1009));
    assert_is_charged(&step, entries * size_of::<BigUint>(), |it| it.visits());
}

/// The operating system also sees the memory that the crate forgot to count.
#[test]
#[cfg(target_os = "linux")]
fn building_a_table_stays_within_the_memory_limit() {
    // The pages of the program itself are left out.
    let peak = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let bytes = |name| {
            let line = status.lines().find(|line| line.starts_with(name)).unwrap();
            line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap() << 10
        };
        bytes("VmHWM:") - bytes("RssFile:")
    };
    // This keeps glibc from holding on to the large blocks that have been given back.
    let allocator = [("MALLOC_MMAP_THRESHOLD_", "131072")];
    crate::alone::alone(
        "limits::building_a_table_stays_within_the_memory_limit",
        &allocator,
        || {
            let (pair, before) = (Grid::open(1, 2), peak());
            let mut outcomes = Vec::new();
            for limit in [8, 12, 16, 24, 32, 48, 64, 96, 256].map(|megabytes| megabytes << 20) {
                let pacing = pair.paths(King).steps(..500_000).limits(Limits::new().memory(limit));
                let table = pacing.by_length_mod(1_000_000_007);
                outcomes.push(table.map(|table| table.len()).map_err(|error| error.kind()));
                // The allocator's waste is not the crate's to count.
                let used = peak().saturating_sub(before);
                assert!(
                    used < limit + limit / 8 + (2 << 20),
                    "{used} bytes under a limit of {limit}"
                );
            }
            outcomes.dedup();
            assert_eq!(outcomes, [Err(ErrorKind::Memory), Ok(500_000)]);
        },
    );
}

/// Each objective is little work, so the limits must be checked between them too.
#[test]
fn a_long_chain_of_objectives_stops_when_told() {
    let (board, flag) = (Grid::open(5, 5), Arc::new(AtomicBool::new(false)));
    let late_calls = AtomicUsize::new(0);
    let mut paths = board.paths(King).corner_to_corner();
    for _ in 0..1000 {
        paths = paths.cheapest(|_, _| {
            late_calls.fetch_add(flag.swap(true, Ordering::Relaxed).into(), Ordering::Relaxed);
            1
        });
    }
    let limits = Limits::new().cancel_on(Arc::clone(&flag));
    assert_eq!(paths.limits(limits).count(), Err(Error::Cancelled));
    // To price all 144 steps by every objective takes 144,000 calls.
    assert!(late_calls.load(Ordering::Relaxed) < 100_000, "{late_calls:?}");
}

#[test]
fn a_fenced_corner_of_a_huge_board_takes_the_memory_of_the_corner() {
    // The corner is large enough to raise the question of whether the rest would fit.
    let (huge, side) = (Grid::open(1_000_000, 1_000_000), 300);
    let walls = (0..=side).flat_map(|index| [(side, index), (index, side)]);
    let across = huge.paths(King).start((0, 0)).end((side - 1, side - 1)).avoid(walls);
    let across = across.limits(Limits::new().memory(256 << 20));
    assert_eq!(across.clone().cheapest(|_, _| 1).count_as(), Ok(1));
    assert_eq!(across.shortest().count_as(), Ok(1));
}

#[test]
fn a_list_that_reaches_a_limit_has_no_count() {
    let board = Grid::from_fn(9, 9, |pos| pos).unwrap();
    let flag = Arc::new(AtomicBool::new(false));
    let endless = board.paths(King).self_avoiding();
    let endless = endless.limits(Limits::new().cancel_on(Arc::clone(&flag)));
    let [generic, counted, tried] = [(); 3].map(|()| endless.iter().unwrap());
    let [words_generic, words_counted, words_tried] = [(); 3].map(|()| endless.words().unwrap());
    flag.store(true, Ordering::Relaxed);
    for count in
        [counted.count(), tried.try_count(), words_counted.count(), words_tried.try_count()]
    {
        assert_eq!(count, Err(Error::Cancelled));
    }
    assert!(catch_unwind(AssertUnwindSafe(|| Iterator::count(generic))).is_err());
    assert!(catch_unwind(AssertUnwindSafe(|| Iterator::count(words_generic))).is_err());

    let few = board.paths(King).start((4, 4)).steps(2);
    assert_eq!(few.iter().unwrap().try_count(), Ok(64));
    assert_eq!(few.words().unwrap().count(), Ok(64));
    assert_eq!(Iterator::count(few.iter().unwrap()), 64);
}

/// Each step of these is far less work than lies between two checks of the limits.
#[test]
fn many_short_steps_are_checked_as_often_as_a_few_long_ones() {
    let board = Grid::open(2, 2);
    let long = board.paths(Orthogonal).start((0, 0)).steps(3_000_000..);
    type Ask = fn(&Query<'_, ()>) -> Option<Error>;
    let asks: [Ask; 2] = [
        |query| query.generating_function().err(),
        |query| query.clone().steps(..=3_000_001).using("layered").by_length().err(),
    ];
    for ask in asks {
        // It is cancelled at the first sign of progress, and must stop before much more.
        let (flag, latest) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(0.0)));
        let (raised, noted) = (Arc::clone(&flag), Arc::clone(&latest));
        let limits = Limits::new().cancel_on(flag).on_progress(move |done| {
            raised.store(true, Ordering::Relaxed);
            *noted.lock().unwrap() = done;
        });
        assert_eq!(ask(&long.clone().limits(limits)), Some(Error::Cancelled));
        assert!(*latest.lock().unwrap() < 0.003, "{latest:?}");
    }
}

#[test]
fn a_query_inside_a_closure_has_limits_of_its_own() {
    let (outer, inner) = (Grid::open(3, 3), Grid::open(100, 100));
    let walks = |bytes| inner.paths(King).steps(20).limits(Limits::new().memory(bytes)).count();
    let is_open = |_| {
        let panicking = inner.paths(King).passable_at(|_| panic!("a test")).steps(1);
        assert!(catch_unwind(AssertUnwindSafe(|| panicking.count())).is_err());
        walks(1 << 30).is_ok() && walks(1000).is_err()
    };
    let paths = outer.paths(RightDown).corner_to_corner().passable_at(is_open);
    assert_eq!(paths.clone().limits(Limits::new().memory(50_000)).count_as(), Ok(6));
    let error = paths.limits(Limits::new().memory(1)).by_end().unwrap_err();
    assert!(matches!(error, Error::Memory { limit: 1, .. }), "{error}");
}
