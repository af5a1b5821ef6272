//! Paths that spell any word of a list, beside the paths that spell each.

use std::collections::{BTreeMap, BTreeSet};

use gridpaths::{Answer, BigUint, Dictionary, Grid, King, Limits, Orthogonal, Plan};

use crate::oracle::dice::Dice;

#[test]
fn a_dictionary_is_the_sum_of_its_words() {
    let (mut traced, mut traced_for_longest, mut in_large_alphabets) = (0, 0, 0);
    let is_traced = |plan: &Plan| {
        plan.estimate("enumerate")
            .is_some_and(|it| it.method() == "a depth-first search with no graph")
    };
    for seed in 0..40 {
        let dice = &mut Dice::new(seed, &[]);
        // Past 63 letters, some share a bit in the trie.
        let (letters, longest) = dice.pick(&[(2, 6), (4, 5), (63, 2), (64, 2), (200, 2)]);
        let alphabet = Vec::from_iter(0..letters);
        let grid = Grid::from_fn(9, 11, |_| dice.below(letters + 1)).unwrap();
        let mut words = Vec::from_iter(alphabet.iter().map(|&letter| vec![letter; 3]));
        words.extend((0..3 * letters).map(|_| dice.several(0..=longest, &alphabet)));
        let mut paths = grid.paths(King).passable_at(|pos| pos.row != 4 || pos.col % 3 == 0);
        if dice.one_in(2) {
            paths = paths.self_avoiding();
        }
        if dice.one_in(3) {
            paths = paths.turns(..=1);
        }
        let (mut by_length, mut found) = (BTreeMap::<u64, BigUint>::new(), BTreeSet::new());
        for word in BTreeSet::from_iter(&words) {
            let count = paths.clone().spelling(word.clone()).count().unwrap();
            if count.bits() > 0 {
                *by_length.entry(word.len() as u64 - 1).or_default() += count;
                found.insert(word.clone());
            }
        }
        let any = paths.spelling_any(Dictionary::from_iter(words));
        let (longest, last) = (any.clone().longest(), by_length.last_key_value());
        assert_eq!(longest.optimum(), Ok(last.map(|(&steps, _)| steps.into())), "seed {seed}");
        let ties = last.map_or(0, |(_, count)| count.try_into().unwrap());
        assert_eq!((longest.count_as(), longest.count_up_to(3)), (Ok(ties), Ok(ties.min(3))));
        let plan = longest.explain_for(Answer::Optimum, None).unwrap();
        traced_for_longest += usize::from(is_traced(&plan));
        assert_eq!(any.by_length(), Ok(by_length), "seed {seed}");
        let listed = any.words().unwrap().map(|word| word.unwrap().into_iter().copied().collect());
        let mut listed: Vec<Vec<usize>> = listed.collect();
        listed.sort();
        assert_eq!(listed, Vec::from_iter(found), "seed {seed}");
        traced += usize::from(is_traced(&any.explain_for(Answer::Total, None).unwrap()));
        in_large_alphabets += usize::from(letters >= 64 && listed.len() > 20);
    }
    assert!(traced > 10 && traced_for_longest > 10, "{traced}, {traced_for_longest}");
    assert!(in_large_alphabets > 5, "{in_large_alphabets}");
}

#[test]
fn a_long_search_has_the_same_count_on_any_threads() {
    let dice = &mut Dice::new(1, &[]);
    let grid = Grid::from_fn(40, 40, |_| dice.below(2)).unwrap();
    let words = Dictionary::from_iter((0..300).map(|_| dice.several(5..=9, &[0, 1])));
    let traces = grid.paths(Orthogonal).self_avoiding().spelling_any(&words);
    let listed = traces.iter().unwrap().map(Result::unwrap).count();
    for threads in [1, 2, 5] {
        assert_eq!(traces.clone().limits(Limits::new().threads(threads)).count_as(), Ok(listed));
    }
    // A listed end leaves the work to the search that prunes.
    let ends = grid.iter().map(|(pos, _)| pos);
    assert_eq!(traces.ends(ends).count_as(), Ok(listed));
    assert!(listed > 500_000, "{listed}");
}
