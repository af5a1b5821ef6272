//! The vocabulary in which a problem says what it has, and a counter what it takes.

use std::fmt;

/// Declares [`Feature`] from one list, so that no variant can be missing from `Feature::LIST`.
macro_rules! features {
    ($($(#[$doc:meta])+ $name:ident: $text:literal,)+) => {
        /// A kind of constraint that a query can hold.
        ///
        /// A [`Counter`](crate::Counter) is called only if it names every feature of the problem,
        /// so it cannot ignore one. A constraint that is proven to change nothing is not listed:
        /// right/down paths are self-avoiding anyway.
        ///
        /// Each variant says where a counter reads the constraint. [`Rules`](crate::Rules) judges
        /// single steps and paths, and [`Walks`](crate::Walks) folds nearly everything into one graph.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Feature {
            $($(#[$doc])+ $name,)+
        }

        impl Feature {
            /// In the order of their numbers. No counter may name this: it would claim future
            /// features too.
            const LIST: &[Self] = &[$(Self::$name,)+];
        }

        impl fmt::Display for Feature {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self {
                    $(Self::$name => $text,)+
                })
            }
        }
    };
}

features! {
    /// Only some cells are starts: [`Problem::is_start`](crate::Problem::is_start).
    Starts: "starts",
    /// Only some cells are ends: [`Problem::is_end`](crate::Problem::is_end).
    Ends: "ends",
    /// A test says which cells are passable: [`Problem::is_passable`](crate::Problem::is_passable).
    Walls: "a test for passable cells",
    /// Listed cells are not passable: [`Problem::avoided`](crate::Problem::avoided).
    Avoid: "avoided cells",
    /// Only a band of diagonals is passable: [`Problem::band`](crate::Problem::band).
    Band: "a band",
    /// The number of steps is bounded: [`Problem::lengths`](crate::Problem::lengths).
    Length: "a length",
    /// Both pairs of opposite edges are joined: [`Rules::steps_from`](crate::Rules::steps_from).
    Wrap: "edges that wrap",
    /// The moves differ from cell to cell: [`Rules::steps_from`](crate::Rules::steps_from).
    VariableMoves: "moves that vary by cell",
    /// A test says which steps are allowed: [`Rules::steps_from`](crate::Rules::steps_from).
    StepRule: "a rule on steps",
    /// Cells to pass in order: [`Problem::waypoints`](crate::Problem::waypoints).
    Waypoints: "waypoints",
    /// Cells to pass in any order: [`Problem::visiting`](crate::Problem::visiting).
    Visiting: "cells to visit",
    /// The path spells a word: [`Rules::judge`](crate::Rules::judge).
    Word: "a word",
    /// The path matches a pattern: [`Rules::judge`](crate::Rules::judge).
    Pattern: "a pattern",
    /// An automaton accepts the path: [`Rules::judge`](crate::Rules::judge).
    Automaton: "an automaton",
    /// A test sees the path so far: [`Problem::allows`](crate::Problem::allows).
    PathTest: "a test on the path so far",
    /// No cell twice.
    SelfAvoiding: "self-avoiding paths",
    /// Every passable cell once. Always comes with [`SelfAvoiding`](Self::SelfAvoiding).
    Hamiltonian: "Hamiltonian paths",
    /// Closed tours in place of paths. Always comes with [`SelfAvoiding`](Self::SelfAvoiding).
    Cycles: "cycles",
    /// Words are counted in place of paths: [`Rules::letter`](crate::Rules::letter).
    DistinctWords: "distinct words",
    /// Only the fewest steps: [`Rules::judge`](crate::Rules::judge).
    Shortest: "shortest paths",
    /// Only the least cost: [`Rules::judge`](crate::Rules::judge).
    Cheapest: "cheapest paths",
    /// Only the most steps: [`Rules::judge`](crate::Rules::judge).
    Longest: "longest paths",
    /// Only the greatest score: [`Rules::judge`](crate::Rules::judge).
    Highest: "highest scores",
    /// One pair of opposite edges is joined: [`Rules::steps_from`](crate::Rules::steps_from). It never
    /// comes with [`Wrap`](Self::Wrap), so a counter for the torus alone need not check the board.
    Cylinder: "a cylinder",
    /// The number of turns is bounded: [`Rules::judge`](crate::Rules::judge).
    Turns: "a number of turns",
    /// Some steps have a given direction: [`Rules::judge`](crate::Rules::judge).
    Directions: "given directions",
    /// The path is on given cells after given steps: [`Rules::judge`](crate::Rules::judge).
    AtStep: "a cell at a given step",
    /// The total of some [`Mark`](crate::Mark)s is bounded: [`Rules::judge`](crate::Rules::judge).
    Quota: "a quota",
    /// A test says how a path may pass through a cell: [`Rules::judge`](crate::Rules::judge).
    PassTest: "a test on passing through a cell",
    /// Families of paths in place of paths: [`Problem::pairs`](crate::Problem::pairs). Always comes
    /// with [`SelfAvoiding`](Self::SelfAvoiding).
    Family: "families of paths",
    /// Only the least sum of the cells' values, which may be negative: [`Rules::judge`](crate::Rules::judge).
    LeastSum: "least sums",
    /// Only the greatest such sum: [`Rules::judge`](crate::Rules::judge).
    GreatestSum: "greatest sums",
    /// The path spells any word of a list: [`Rules::judge`](crate::Rules::judge).
    Dictionary: "a dictionary",
    /// Cells that are one move apart are joined by a step. Always comes with
    /// [`SelfAvoiding`](Self::SelfAvoiding).
    Induced: "induced paths",
    /// No edge twice. Never comes with [`SelfAvoiding`](Self::SelfAvoiding), which says more.
    Trail: "trails",
    /// Each way round a cycle counts. Always comes with [`Cycles`](Self::Cycles).
    Directed: "directed cycles",
    /// Sets of cycles in place of one: [`Problem::loops`](crate::Problem::loops). Always comes with
    /// [`Cycles`](Self::Cycles).
    Loops: "sets of loops",
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Features(u64);

const _: () = assert!(Feature::LIST.len() < 63, "each feature needs a bit");

/// The set of the features with these names, together with any other sets after a semicolon.
macro_rules! set_of {
    ($($name:ident),* $(; $($more:expr),+)?) => {
        const {
            $crate::feature::Features::of(&[$($crate::feature::Feature::$name),*])$($(.union($more))+)?
        }
    };
}
pub(crate) use set_of;

impl Features {
    /// What a loop over the cells of a window honours, by testing each cell.
    pub(crate) const CELLS: Self = set_of!(Starts, Ends, Walls, Avoid, Band);

    /// What the graph of the cells holds.
    pub(crate) const STEPS: Self = set_of!(Wrap, Cylinder, VariableMoves, StepRule; Self::CELLS);

    /// Every [`Rule`](crate::rules::Rule), whatever its feature. A counter may claim this if it runs
    /// the rules' automata, or reads them by [`read_forms`](crate::Problem::read_forms).
    pub(crate) const RULES: Self = Self(1 << 63);

    /// What keeps only the best paths.
    pub(crate) const OBJECTIVES: Self =
        set_of!(Shortest, Cheapest, Longest, Highest, LeastSum, GreatestSum);

    /// What the graph of the walks holds.
    pub(crate) const WALKS: Self =
        set_of!(Length, DistinctWords; Self::STEPS, Self::RULES, Self::OBJECTIVES);

    /// The kinds of path, cycle and family that visit no cell twice.
    pub(crate) const DISJOINT: Self =
        set_of!(SelfAvoiding, Hamiltonian, Cycles, Family, Induced, Directed);

    /// What makes the next step depend on the whole path so far, so that the paths are not those of walks.
    pub(crate) const HISTORY: Self = set_of!(SelfAvoiding, Trail, PathTest);

    pub(crate) const fn of(mut features: &[Feature]) -> Self {
        let mut set = Self(0);
        while let [feature, rest @ ..] = features {
            (set, features) = (set.with(*feature, true), rest);
        }
        set
    }

    pub(crate) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn with(self, feature: Feature, present: bool) -> Self {
        Self(self.0 & !(1 << feature as u32) | (present as u64) << feature as u32)
    }

    pub(crate) fn has(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 == 1
    }

    pub(crate) fn has_all(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::LIST.iter().copied().filter(move |&feature| self.has(feature))
    }

    /// The first feature of this set that is in `other` too.
    pub(crate) fn first_among(self, other: Self) -> Option<Feature> {
        let both = self.0 & other.0;
        (both != 0).then(|| Feature::LIST[both.trailing_zeros() as usize])
    }

    /// The first feature of this set that is not among `known`.
    pub(crate) fn first_outside(self, known: Self) -> Option<Feature> {
        self.first_among(Self(!known.0))
    }
}

impl FromIterator<Feature> for Features {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        features.into_iter().fold(Self(0), |set, feature| set.with(feature, true))
    }
}
