//! Counts that are known from elsewhere, and the meanings at their edges.

use gridpaths::{
    Error, ErrorKind, Feature, Grid, Hexagonal, King, Knight, Orthogonal, Pos, RightDown, Sliding,
};

#[test]
fn pascals_square() {
    let letters: Grid<char> = include_str!("../../examples/combinatorics.txt").parse().unwrap();
    let traces = letters.paths(King).spelling("COMBINATORICS".chars()).self_avoiding();
    assert_eq!(traces.explain().unwrap().chosen(), Some("layered"));
    assert_eq!(traces.count_as(), Ok(4_979_777));
    // Each trace visits each column once.
    let visits =
        letters.paths(King).spelling("COMBINATORICS".chars()).visits_mod(u64::MAX).unwrap();
    assert!((0..13).all(|col| (0..13).map(|row| visits[(row, col)]).sum::<u64>() == 4_979_777));
    let by_end = traces.by_end_mod(u64::MAX).unwrap();
    for (row, count) in
        [143_365, 271_218, 372_735, 444_211, 488_331, 511_068, 517_921].into_iter().enumerate()
    {
        assert_eq!((by_end[(row, 12)], by_end[(12 - row, 12)]), (count, count));
    }
}

#[test]
fn oeis_a081113() {
    for (side, count) in [(1, 1u64), (2, 4), (3, 17), (4, 68), (24, 1_757_365_514_652)] {
        let letters = Grid::from_fn(side, side, |pos| pos.col).unwrap();
        assert_eq!(letters.paths(King).spelling(0..side).self_avoiding().count_as(), Ok(count));
        assert_eq!(letters.paths(King).spelling(0..side).count_as(), Ok(count));
    }
}

#[test]
fn forty_letter_words() {
    let rows = "dbaeebbb bfadgdbb gegfeb#g ge#bfgfe dfded#ea bddb#bbb ead#begg #gadbfae";
    let letters = Grid::from_rows(rows.split(' ').map(str::chars)).unwrap();
    let words =
        letters.paths(Orthogonal).passable(|&letter| letter != '#').cells(40).distinct_words();
    assert_eq!(words.count_as(), Ok(928_835_873_387_878_711_980u128));
}

#[test]
fn enumeration_finds_oeis_terms() {
    let (six, wide, five) = (Grid::open(6, 6), Grid::open(25, 25), Grid::open(5, 5));
    for (query, count) in [
        (six.paths(Orthogonal).corner_to_corner().self_avoiding(), 1_262_816), // A007764
        (six.paths(Orthogonal).cycles().hamiltonian(), 1072),                  // A003763
        (five.paths(Orthogonal).cycles(), 9349),                               // A140517
        (five.paths(Knight).hamiltonian(), 1728),                              // A165134
        (wide.paths(Orthogonal).start((12, 12)).steps(12).self_avoiding(), 324_932), // A001411
    ] {
        assert_eq!(query.clone().using("enumerate").count_as(), Ok(count), "{query:?}");
    }
}

#[test]
fn each_counter_finds_a_known_answer() {
    let [six, nine, twenty] = [6, 9, 20].map(|side| Grid::open(side, side));
    let (long, ladder) = (Grid::open(3, 1_000_000_000), Grid::open(2, 1_000_000_000));
    let (small, square) = (Grid::open(3, 5), Grid::open(2, 2));
    for (name, query, count) in [
        ("closed-form", long.paths(RightDown).corner_to_corner(), 500_000_000_500_000_000),
        // C(38, 19), less the C(18, 9) × C(20, 10) paths through the wall.
        (
            "sparse-walls",
            twenty.paths(RightDown).corner_to_corner().avoid([(9, 9)]),
            35_345_263_800 - 48_620 * 184_756,
        ),
        ("waypoint-product", small.paths(RightDown).corner_to_corner().via((1, 2)), 3 * 3),
        ("layered", square.paths(King).start((0, 0)).steps(20), 3u64.pow(20)),
        ("recurrence", square.paths(King).start((0, 0)).steps(40), 3u64.pow(40)),
        // A ladder has a cycle for each two of its rungs.
        ("strip", ladder.paths(Orthogonal).cycles(), 499_999_999_500_000_000),
        (
            "ranked-frontier",
            nine.paths(Orthogonal).corner_to_corner().self_avoiding(),
            3_266_598_486_981_642,
        ),
        ("hashed-frontier", six.paths(Knight).cycles().hamiltonian(), 9862),
    ] {
        let query = query.using(name);
        assert_eq!(query.count_as(), Ok(count), "{name}");
        assert_eq!(query.count_mod(1_000_000_007), Ok(count % 1_000_000_007), "{name}");
    }
}

#[test]
fn known_residues_of_counts_too_long_to_write() {
    let (vast, square) = (Grid::open(100_000, 100_000), Grid::open(2, 2));
    let around = vast.paths(RightDown).corner_to_corner().avoid([(49_999, 49_999)]);
    assert_eq!(around.using("sparse-walls").count_mod(1_000_000_007), Ok(123_445_622));
    let pacing = square.paths(King).start((0, 0)).steps(10u64.pow(18));
    assert_eq!(pacing.using("recurrence").count_mod(1_000_000_007), Ok(246_336_683));
}

#[test]
fn a_search_backs_out_of_a_large_trap() {
    // The first branches seal the end off, and leave most of the board to wander in.
    let board = Grid::open(12, 12);
    let mut paths = board
        .paths(Orthogonal)
        .start((1, 1))
        .end((0, 0))
        .self_avoiding()
        .steps(4..)
        .iter()
        .unwrap();
    assert_eq!(paths.nth(50).unwrap().unwrap().last().unwrap(), &(0, 0));
}

#[test]
fn a_bound_is_idle_only_if_no_path_passes_it() {
    let board = Grid::open(11, 11);
    let paths = |most: u64| {
        board.paths([(0, 1), (1, 0), (1, 1)]).corner_to_corner().steps(..=most).count_as()
    };
    assert_eq!(
        [paths(6), paths(10), paths(19), paths(22)],
        [Ok(0), Ok(1), Ok(8_097_453 - 184_756), Ok(8_097_453)]
    );
}

#[test]
fn a_hamiltonian_path_ends_on_the_commoner_colour() {
    let board = Grid::open(3, 4);
    // Without a corner, 11 cells are left. Either colour may be the commoner.
    for (corner, fits, misses) in [((0, 0), (0, 3), (1, 1)), ((0, 3), (0, 0), (1, 2))] {
        let listed = board.paths(Orthogonal).avoid([corner]);
        for paths in [listed, board.paths(Orthogonal).passable_at(move |pos| pos != corner)] {
            let all = paths.clone().self_avoiding().steps(10).start(fits);
            let tours = paths.hamiltonian();
            assert_eq!(all.count_as(), Ok(9));
            assert_eq!(tours.clone().start(fits).steps(10).count_as(), Ok(9));
            assert_eq!(tours.start(misses).explain().unwrap().chosen(), None);
        }
    }
}

#[test]
fn a_count_is_finite_if_paths_are_shortest_or_cannot_arrive() {
    let board = Grid::open(3, 3);
    let paths = || board.paths(King).corner_to_corner();
    assert_eq!(paths().shortest().count_as(), Ok(1));
    assert_eq!(paths().cheapest(|_, _| 0).shortest().count_as(), Ok(1));
    // Three of the orthogonal moves do not lead everywhere.
    for lacking in crate::oracle::ORTHOGONAL {
        let moves = crate::oracle::ORTHOGONAL.iter().filter(|&step| step != lacking);
        let end = (lacking.0.wrapping_add(1) as usize, lacking.1.wrapping_add(1) as usize);
        assert_eq!(board.paths(Vec::from_iter(moves)).start((1, 1)).end(end).count_as(), Ok(0));
    }
}

#[test]
fn varying_moves() {
    let maze: Grid<char> = "..#..\n.....".parse().unwrap();
    assert_eq!(
        maze.paths(Sliding(Orthogonal))
            .passable(|&cell| cell != '#')
            .start((0, 0))
            .steps(1)
            .count_as(),
        Ok(2)
    );
    assert_eq!(
        Grid::open(4, 5).paths(Sliding(Orthogonal)).wrapping().start((0, 0)).steps(1).count_as(),
        Ok(3 + 4)
    );
    let neighbours = |row: usize| {
        Grid::open(4, 3).paths(Hexagonal).start((row, 1)).steps(1).by_end().unwrap().to_string()
    };
    assert_eq!(neighbours(1), "0 1 1\n1 0 1\n0 1 1\n0 0 0");
    assert_eq!(neighbours(2), "0 0 0\n1 1 0\n1 0 1\n1 1 0");
}

#[test]
fn a_slide_on_hexagons_follows_the_shortest_walks_that_have_no_rival() {
    // A cell lies in a straight line from another just when one shortest walk joins them.
    let board = Grid::open(7, 7);
    for start in [(3, 3), (2, 3)] {
        let reached = board.paths(Sliding(Hexagonal)).start(start).steps(1).by_end_mod(9).unwrap();
        for (end, &ways) in reached.iter().filter(|&(end, _)| end != start) {
            // The walks get a margin, so that no edge takes a rival away.
            let inset = |pos: Pos| (pos.row + 2, pos.col + 2);
            let wider = Grid::open(11, 11);
            let walks = wider.paths(Hexagonal).start(inset(start.into())).end(inset(end));
            assert_eq!(ways, u64::from(walks.shortest().count_as() == Ok(1)), "{start:?} to {end}");
        }
    }
}

#[test]
fn a_slide_on_a_torus_of_hexagons_ends_before_it_is_back() {
    let even = Grid::open(4, 4);
    assert_eq!(even.paths(Sliding(Hexagonal)).wrapping().cycles().steps(3).count_as(), Ok(352));
}

#[test]
fn repeated_calls_add_up_or_all_hold() {
    let letters: Grid<char> = "ab\nba".parse().unwrap();
    let cells = || letters.paths(King).steps(0);
    assert_eq!(
        cells().start((0, 1)).start((0, 1)).starts_where(|&letter| letter == 'a').count_as(),
        Ok(3)
    );
    assert_eq!(cells().ends_at(|pos| pos.row == 0).ends_at(|pos| pos.col == 0).count_as(), Ok(3));
    assert_eq!(
        cells().passable(|&letter| letter == 'a').passable_at(|pos| pos.row == 0).count_as(),
        Ok(1)
    );
    assert_eq!(cells().band(..1).band(0..).count_as(), Ok(2));
    assert_eq!(cells().starts([(0, 0); 0]).count_as(), Ok(0));
    assert_eq!(
        letters.paths(King).steps(..=3).cells(4..).count(),
        letters.paths(King).steps(3).count()
    );
    assert_eq!(letters.paths(King).spelling("ab".chars()).spelling("ab".chars()).count_as(), Ok(4));
    assert_eq!(letters.paths(King).spelling("ab".chars()).spelling("aa".chars()).count_as(), Ok(0));
    assert_eq!(letters.paths(King).cycles().cells(3).count_as(), Ok(4));
}

#[test]
fn tests_on_a_filled_grid_see_its_value() {
    let board = Grid::filled(3, 3, '.');
    let cells = || board.paths(King).steps(0);
    assert_eq!(cells().passable(|&cell| cell != '.').count_as(), Ok(0));
    assert_eq!(cells().start((0, 0)).starts_where(|&cell| cell == '.').count_as(), Ok(9));
    assert_eq!(cells().end((0, 0)).ends_where(|&cell| cell == 'x').count_as(), Ok(1));
    assert_eq!(board.paths(RightDown).spelling("..".chars()).count_as(), Ok(12));
}

#[test]
fn a_later_objective_breaks_ties() {
    let tolls = Grid::parse_digits("090\n000").unwrap();
    let routes = || tolls.paths(Orthogonal).start((0, 0)).end((0, 2));
    let length = |routes: gridpaths::Query<'_, u32>| {
        routes.by_length_mod(100).unwrap().into_iter().collect::<Vec<_>>()
    };
    assert_eq!(length(routes().shortest().cheapest(|_, to| u64::from(*to.value()))), [(2, 1)]);
    assert_eq!(length(routes().cheapest(|_, to| u64::from(*to.value())).shortest()), [(4, 1)]);
    assert_eq!(routes().cheapest(|_, to| u64::from(*to.value())).count(), Err(Error::Infinite));
    assert_eq!(routes().cheapest(|_, _| u64::MAX).count_as(), Ok(1));
    assert_eq!(
        length(routes().cheapest(|_, to| u64::from(*to.value())).cheapest(|_, _| 1)),
        [(4, 1)]
    );
}

#[test]
fn a_step_rule_sees_only_passable_cells() {
    let map: Grid<char> = "1#3\n234".parse().unwrap();
    let height = |cell: &char| cell.to_digit(10).unwrap();
    let rising = |moves: &'static [(isize, isize)]| {
        map.paths(moves)
            .passable(char::is_ascii_digit)
            .step_if(move |from, to| height(from.value()) < height(to.value()))
            .corner_to_corner()
    };
    for query in [
        rising(&[(0, 1), (1, 0)]),
        rising(crate::oracle::ORTHOGONAL),
        rising(crate::oracle::ORTHOGONAL).steps(3),
    ] {
        assert_eq!(query.count_as(), Ok(1));
    }
}

#[test]
fn mistakes_are_typed_errors() {
    let board = Grid::open(3, 4);
    let paths = || board.paths(King).steps(1);
    for (query, name) in [
        (paths().start((3, 0)), "start"),
        (paths().end((0, 4)), "end"),
        (paths().avoid([(9, 9)]), "avoided cell"),
        (paths().via((3, 4)), "waypoint"),
        (paths().visiting([(3, 0)]), "cell to visit"),
    ] {
        assert!(matches!(query.count(), Err(Error::OffGrid { role, .. }) if role == name));
    }
    assert_eq!(paths().count_mod(0), Err(Error::ZeroModulus));
    assert_eq!(board.paths(King).count_mod(1), Err(Error::Infinite));
    assert!(matches!(paths().using("magic").count(), Err(Error::UnknownCounter { .. })));
    assert!(matches!(paths().using("magic").iter(), Err(Error::UnknownCounter { .. })));
    assert!(matches!(board.paths(RightDown).cycles().count(), Err(Error::OneWayStep { .. })));
    assert!(matches!(
        board.paths(King).step_if(|from, _| from.pos().row > 0).cycles().count(),
        Err(Error::OneWayStep { .. })
    ));
    let cycles = || board.paths(Orthogonal).cycles();
    for (query, conflict) in [
        (cycles().start((0, 0)), Feature::Starts),
        (cycles().ends_where(|()| true), Feature::Ends),
        (cycles().via((0, 0)), Feature::Waypoints),
        (cycles().spelling([()]), Feature::Word),
        (cycles().automaton(gridpaths::LastDirection), Feature::Automaton),
    ] {
        assert!(
            matches!(query.count(), Err(Error::Conflict { feature, .. }) if feature == conflict)
        );
    }
    assert_eq!(cycles().by_end().unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(paths().distinct_words().visits().unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(paths().distinct_words().iter().unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(
        Grid::open(16, 16).paths(King).steps(0).count_as::<u8>().unwrap_err().kind(),
        ErrorKind::Overflow
    );
}

#[cfg(feature = "regex")]
#[test]
fn a_word_boundary_is_unicode_s_on_every_grid() {
    for (text, pattern, count) in [
        ("a b", r"\b.\b", 2),
        ("é ß", r"\b.\b", 2),
        ("é ß", r".\b.", 2),
        ("éß ", r".\B.", 1),
        ("éa·", r".(?-u:\b).", 2),
        ("é·a", r"^\w\b\W\b\w$", 1),
    ] {
        let row = Grid::parse_literal(text).unwrap();
        assert_eq!(
            row.paths(RightDown).matching(pattern).count_as::<u32>(),
            Ok(count),
            "{pattern} on {text}"
        );
    }
}
