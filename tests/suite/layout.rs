//! The shape of `src/`: files and folders form layers, and each method stands alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The segments of a path from the crate's root.
type Name = Vec<String>;

/// Each module of the library, and the paths into the crate that its code mentions.
struct Imports(BTreeMap<Name, Mentions>);

struct Mentions {
    /// Outside of its re-exports, or by the name of one.
    used: Vec<Name>,
    all: Vec<Name>,
}

impl Imports {
    fn of_the_crate() -> Self {
        let mut imports = Self(BTreeMap::new());
        imports.read(Name::new(), &Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"));
        imports
    }

    /// Reads a module and those that it declares.
    fn read(&mut self, module: Name, file: &Path) {
        let code = code_of(&fs::read_to_string(file).unwrap());
        let tokens = tokens(&code);
        let declared = tokens.windows(3).filter(|it| it[0] == "mod" && it[2] == ";");
        let children = Vec::from_iter(declared.map(|it| it[1]));
        for child in &children {
            let child = [&module[..], &[child.to_string()]].concat();
            self.read(child.clone(), &file_of(&child));
        }
        let all = paths_in(&tokens, &module, &children);
        let own = without_reexports(&tokens);
        let is_named = |path: &&Name| path.last().is_some_and(|name| own.contains(&&name[..]));
        let used = all.iter().filter(is_named).cloned().collect();
        self.0.insert(module, Mentions { used, all });
    }

    /// The module that defines what `path` names, after any re-exports.
    fn home<'a>(&'a self, path: &'a [String]) -> &'a [String] {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (module, item) = (&path[..depth], path.get(depth));
        let is_its_source = |other: &&Name| other.last() == item && other[..] != path[..=depth];
        match item.and_then(|_| self.0[module].all.iter().find(is_its_source)) {
            Some(source) => self.home(source),
            None => module,
        }
    }

    /// Which of the modules that `group` gives use which others. A re-export is no use.
    fn uses(&self, group: fn(&[String]) -> &[String]) -> BTreeMap<String, BTreeSet<String>> {
        let mut uses = BTreeMap::<_, BTreeSet<_>>::new();
        for (module, Mentions { used, .. }) in self.0.iter().filter(|it| !it.0.is_empty()) {
            let (user, homes) = (group(module), used.iter().map(|path| group(self.home(path))));
            let others = homes.filter(|&home| home != user && !home.is_empty());
            uses.entry(user.join("/")).or_default().extend(others.map(|home| home.join("/")));
        }
        uses
    }
}

fn file_of(module: &Name) -> PathBuf {
    let stem = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
    Some(stem.with_extension("rs")).filter(|file| file.exists()).unwrap_or(stem.join("mod.rs"))
}

/// The text without comments, and without the items that only unit tests use.
fn code_of(text: &str) -> String {
    let (mut code, mut lines) = (String::new(), text.lines());
    while let Some(line) = lines.next() {
        if line.starts_with("#[cfg(test)]") || line.starts_with("#[cfg(all(test") {
            lines.find(|line| !line.starts_with([' ', '/']) && line.ends_with(['}', ';']));
        } else {
            code.extend([line.split("//").next().unwrap(), "\n"]);
        }
    }
    code
}

/// Words and single signs.
fn tokens(code: &str) -> Vec<&str> {
    let is_sign = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let pieces = code.split_inclusive(is_sign).flat_map(|piece| {
        let (word, sign) = piece.split_at(piece.find(is_sign).unwrap_or(piece.len()));
        [word, sign.trim()]
    });
    pieces.filter(|token| !token.is_empty()).collect()
}

/// The tokens outside of the `mod` lines, and of the `use` lines that have a visibility.
fn without_reexports<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let is_own = |item: &&[&str]| match item {
        [.., "mod", _, ";"] => false,
        _ => !item.windows(2).any(|pair| matches!(pair, ["pub" | ")", "use"])),
    };
    tokens.split_inclusive(|&token| token == ";").filter(is_own).flatten().copied().collect()
}

/// The uses that lie on a cycle.
fn cycles(uses: BTreeMap<String, BTreeSet<String>>) -> Vec<String> {
    let reaches = |from: &String, to: &String| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(module) = open.pop() {
            open.extend(uses.get(module).into_iter().flatten().filter(|&used| seen.insert(used)));
        }
        seen.contains(to)
    };
    let all = uses.iter().flat_map(|(user, used)| used.iter().map(move |used| (user, used)));
    let on_cycles = all.filter(|(user, used)| reaches(used, user));
    on_cycles.map(|(user, used)| format!("{user} uses {used}")).collect()
}

/// The paths that begin with `crate`, `super` or a child of the module.
fn paths_in(mut tokens: &[&str], module: &[String], children: &[&str]) -> Vec<Name> {
    let mut paths = Vec::new();
    while let [first, rest @ ..] = tokens {
        let is_ours = ["crate", "super"].contains(first) || children.contains(first);
        if is_ours && rest.starts_with(&[":", ":"]) {
            expand(&mut tokens, module.to_vec(), &mut paths);
        } else {
            tokens = rest;
        }
    }
    paths
}

/// Reads one tree, such as `a::{b, c::d}`, and adds a path for each leaf.
fn expand(tokens: &mut &[&str], mut path: Name, paths: &mut Vec<Name>) {
    match *tokens.split_off_first().unwrap() {
        "{" => {
            while tokens[0] != "}" {
                expand(tokens, path.clone(), paths);
                let rest = tokens.iter().position(|token| [",", "}"].contains(token)).unwrap();
                *tokens = &tokens[rest + usize::from(tokens[rest] == ",")..];
            }
            *tokens = &tokens[1..];
            return;
        }
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        segment => path.push(segment.to_owned()),
    }
    if let [":", ":", rest @ ..] = *tokens {
        *tokens = rest;
        expand(tokens, path, paths);
    } else {
        paths.push(path);
    }
}

#[test]
fn paths_are_read_in_every_form() {
    let text = "use crate::{a::{B as C, d}, e}; // crate::f
use super::super::G;
#[cfg(test)]
mod tests {
    use crate::h;
}
pub(crate) fn i() { child::j(std::k); }";
    let module = ["x", "y", "z"].map(String::from);
    let paths = paths_in(&tokens(&code_of(text)), &module, &["child"]);
    let paths = Vec::from_iter(paths.iter().map(|path| path.join("::")));
    assert_eq!(paths, ["a::B", "a::d", "e", "x::G", "x::y::z::child::j"]);
}

#[test]
fn a_cycle_is_found() {
    let uses = [("a", "b"), ("b", "c"), ("c", "b"), ("d", "a")];
    let uses = uses.map(|(user, used)| (user.to_owned(), BTreeSet::from([used.to_owned()])));
    assert_eq!(cycles(uses.into()), ["b uses c", "c uses b"]);
}

#[test]
fn no_files_import_one_another_in_a_cycle() {
    let uses = Imports::of_the_crate().uses(|module| module);
    assert!(uses["planner"].contains("planner/choice"), "{uses:?}");
    let cycles = cycles(uses);
    assert!(cycles.is_empty(), "there is a cycle among {cycles:#?}");
}

#[test]
fn the_folders_form_the_layers_that_the_docs_show() {
    let rows = include_str!("../../docs/architecture.md").lines();
    let rows =
        rows.skip_while(|row| !row.starts_with("| In `src/`")).take_while(|row| !row.is_empty());
    let layers = Vec::from_iter(rows.filter_map(|row| row.split('|').nth(1)));
    let layer = |name: &str| {
        let is_listed = |names: &&str| {
            ["/`", ".rs`"].iter().any(|end| names.contains(&format!("`{name}{end}")))
        };
        layers.iter().position(is_listed).unwrap_or_else(|| panic!("{name} is not in the table"))
    };
    let uses = Imports::of_the_crate().uses(|module| &module[..module.len().min(1)]);
    assert!(uses["query"].contains("planner") && uses["planner"].contains("problem"), "{uses:?}");
    for (user, used) in &uses {
        assert!(used.iter().all(|used| layer(used) <= layer(user)), "{user} uses {used:?}");
    }
    assert_eq!(cycles(uses), [""; 0]);
}

#[test]
fn no_method_imports_another_or_names_a_rule() {
    const METHODS: [&str; 6] = ["formulas", "split", "walks", "frontier", "search", "clauses"];
    const SHARED_BY_RULES: &[&str] = &[
        "carry",
        "dfa",
        "form",
        "merge",
        "objective",
        "product",
        "rule",
        "set",
        "states",
        "trace",
        "turn_table",
    ];
    for (user, used) in Imports::of_the_crate().uses(|module| module) {
        let folder = user.split('/').next().unwrap();
        for used in used.iter().filter(|_| METHODS.contains(&folder)) {
            let (other, file) = used.split_once('/').unwrap_or((used, ""));
            assert!(other == folder || !METHODS.contains(&other), "{user} imports {used}");
            assert!(other != "rules" || SHARED_BY_RULES.contains(&file), "{user} imports {used}");
        }
    }
}
