//! What the loops over walks add up. They know no more of it than the trait [`Values`].
//!
//! | Values | A slot has | For |
//! |---|---|---|
//! | [`Counted`] | a count or a residue, and the best rank by each objective | totals and tables |
//! | [`Least`] | the best rank by one objective, in a word | optima and distances |
//! | those of `answers/weights` | a sum of products | the user's weights |

mod counted;
mod interface;
mod least;
mod run;

pub(crate) use counted::{Counted, Table};
pub(crate) use interface::{Keys, Reads, Steps, Values};
pub(crate) use least::Least;
pub(crate) use run::merge_run;
