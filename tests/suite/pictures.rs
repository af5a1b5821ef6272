//! Pictures hold what they should, whatever they look like.

use gridpaths::{BigUint, Error, ErrorKind, Grid, Orthogonal, Pos};

#[test]
fn jumps_and_revisits_are_numbered() {
    let board = Grid::filled(2, 3, '.');
    let text = |path: &[(usize, usize)]| {
        board.path_text(&Vec::from_iter(path.iter().map(Pos::from))).unwrap()
    };
    assert_eq!(text(&[(1, 0), (0, 1), (1, 1)]), ".↓.\n↗●.");
    assert_eq!(text(&[(0, 0), (1, 2)]), "[0]   .   .\n  .   . [1]");
    assert!(text(&[(0, 0), (0, 1), (0, 0)]).starts_with("[0,2]"));
    assert_eq!(text(&[]), "...\n...");
}

#[test]
fn text_from_the_grid_stays_text() {
    let labels = Grid::from_rows([["<script>alert(1)</script>", "]]>&\"'", "\0\u{ffff}"]]).unwrap();
    let row = labels.paths(Orthogonal);
    for svg in [
        labels.path_svg(&[Pos::new(0, 0)]).unwrap(),
        labels.paths_svg([[Pos::new(0, 0)], [Pos::new(0, 1)]]).unwrap(),
        row.edges_svg(&row.edges().unwrap()).unwrap(),
        labels.heat_map_svg(&Grid::filled(1, 3, BigUint::ZERO)).unwrap(),
    ] {
        assert!(svg.contains("&#60;script&#62;") && svg.contains("]]&#62;&#38;&#34;&#39;"));
        assert!(
            !svg.contains("<script") && !svg.contains(['\0', '\u{ffff}']) && !svg.contains("NaN")
        );
    }
}

#[test]
fn the_scale_survives_thousands_of_digits() {
    let ten = BigUint::from(10u8);
    let counts =
        Grid::from_rows([[BigUint::ZERO, 1u8.into(), ten.pow(2000), ten.pow(4000) * 9999u32]])
            .unwrap();
    let svg = Grid::filled(1, 4, ' ').heat_map_svg(&counts).unwrap();
    assert!(
        svg.contains(">1.0e4004<") && svg.contains("(0, 2): 1.0e2000") && svg.contains("log scale")
    );
    let cells = svg.lines().filter(|line| line.contains("<title>"));
    let fills: std::collections::BTreeSet<_> =
        cells.map(|cell| &cell.split_once("fill=").unwrap().1[..9]).collect();
    assert_eq!(fills.len(), 4);
}

#[test]
fn what_cannot_be_drawn_is_an_error() {
    let board = Grid::filled(2, 2, '.');
    assert_eq!(board.path_svg(&[Pos::new(2, 0)]).unwrap_err().kind(), ErrorKind::Input);
    assert_eq!(
        board.heat_map_svg(&Grid::filled(2, 3, BigUint::ZERO)).unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(
        Grid::filled(usize::MAX, 9, '.').path_text(&[]).unwrap_err().kind(),
        ErrorKind::Memory
    );
}

#[test]
fn each_path_of_a_family_has_its_own_line_and_colour() {
    let board = Grid::filled(40, 2, '.');
    let family = Vec::from_iter(board.iter().map(|(pos, _)| pos));
    let svg = board.paths_svg(family.chunks(2)).unwrap();
    let lines = svg.lines().filter(|line| line.starts_with("<polyline"));
    assert!(lines.clone().all(|line| line.matches(',').count() == 2));
    let strokes = lines.map(|line| &line.split_once("stroke=").unwrap().1[..9]);
    assert_eq!(std::collections::BTreeSet::from_iter(strokes).len(), 40);
    assert!(matches!(board.paths_svg([[Pos::new(0, 2)]]), Err(Error::OffGrid { .. })));
}

#[test]
fn tabs_and_line_endings_survive() {
    let svg = Grid::from_rows([["a\tb", "c\r\nd", "\t"]]).unwrap().path_svg(&[]).unwrap();
    for text in [">a&#9;b<", ">c&#13;&#10;d<", ">&#9;<"] {
        assert!(svg.contains(text), "{text}");
    }
}

/// The points of each line.
fn lines(svg: &str) -> Vec<Vec<&str>> {
    let lines = svg.lines().filter(|line| line.starts_with("<polyline"));
    lines.map(|line| line.split('"').nth(1).unwrap().split(' ').collect()).collect()
}

#[test]
fn a_query_closes_its_cycles() {
    let board = Grid::filled(2, 2, '.');
    let cycles = board.paths(Orthogonal).cycles();
    let cycle = cycles.nth(0).unwrap().unwrap();
    assert_eq!(cycles.path_text(&cycle).unwrap(), "→↓\n↑←");
    let svg = cycles.path_svg(&cycle).unwrap();
    assert!(matches!(&lines(&svg)[..], [line] if line.len() == 5 && line[0] == line[4]));
    assert!(!svg.contains("<circle"));
}

#[test]
fn a_query_keeps_the_paths_of_a_family_apart() {
    let board = Grid::filled(2, 3, '.');
    let pairs = [((0, 0), (0, 2)), ((1, 2), (1, 1)), ((1, 0), (1, 0))];
    let families = board.paths(Orthogonal).joining(pairs);
    let family = families.nth(0).unwrap().unwrap();
    assert_eq!(families.path_text(&family).unwrap(), "→→●\n●●←");
    let svg = families.path_svg(&family).unwrap();
    assert_eq!(Vec::from_iter(lines(&svg).iter().map(Vec::len)), [3, 2, 1]);
    assert!(matches!(families.path_svg(&[Pos::new(2, 0)]), Err(Error::OffGrid { .. })));
}

#[test]
fn a_step_over_a_seam_does_not_cross_the_board() {
    let ring = Grid::filled(1, 4, '.');
    let paths = ring.paths(Orthogonal).wrapping_cols();
    let path = [(0, 3), (0, 0), (0, 1)].map(Pos::from);
    assert_eq!(paths.path_text(&path).unwrap(), "→●.→");
    let svg = paths.path_svg(&path).unwrap();
    assert_eq!(Vec::from_iter(lines(&svg).iter().map(Vec::len)), [2, 3]);
}

#[test]
fn edges_are_drawn_between_the_cells_or_else_listed() {
    let board = Grid::filled(2, 3, 'o');
    let hops = board.paths([(1, 1), (-1, 1), (0, 2)]).start((0, 0)).end((0, 2));
    let edges = hops.edges().unwrap();
    assert_eq!(hops.edges_text(&edges).unwrap(), "o o o\n ⋱ ⋰ \no o o\n(0, 0) (0, 2) sometimes");
    assert_eq!(hops.edges_svg(&edges).unwrap().matches("dasharray").count(), 3);
    let small = Grid::filled(1, 1, 'o');
    assert!(matches!(small.paths(Orthogonal).edges_text(&edges), Err(Error::OffGrid { .. })));

    // The edge over the seam is drawn in two halves.
    let ring = Grid::filled(1, 3, 'o');
    let round = ring.paths([(0, 1)]).wrapping_cols().directed_cycles();
    assert_eq!(round.edges_svg(&round.edges().unwrap()).unwrap().matches("<polyline").count(), 4);
}

#[test]
fn the_loops_of_a_set_are_drawn_apart() {
    let board = Grid::filled(2, 4, '.');
    let two = board.paths(Orthogonal).loops(2);
    assert_eq!(two.path_text(&two.any_path().unwrap().unwrap()).unwrap(), "→↓→↓\n↑←↑←");
}
