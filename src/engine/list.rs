//! The list of engines. Adding one takes its own folder and a line here.

use serde::{Deserialize, Serialize};

use super::{Engine, degrees, doubling, frontier, layered, prefix, starts, transfer};

/// Makes the engines' names for jobs and for people, and the way from a name to its engine.
macro_rules! engines {
    ($($(#[$description:meta])* $name:ident => $engine:expr,)*) => {
        /// An engine, as a job names it. Folders store these names.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub(crate) enum Method {
            $($name,)*
        }

        impl Method {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn engine(self) -> &'static dyn Engine {
                match self {
                    $(Self::$name => &$engine,)*
                }
            }
        }

        /// A way of counting. Every engine gives the same numbers.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[serde(rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum EngineChoice {
            /// The cheapest engine for each job.
            #[default]
            Auto,
            $($(#[$description])* $name,)*
        }

        impl EngineChoice {
            /// Choosing an engine allows its other forms too.
            pub(crate) fn allows(self, method: Method) -> bool {
                match self {
                    Self::Auto => true,
                    $(Self::$name => method == Method::$name || method.engine().form_of() == Some(Method::$name),)*
                }
            }
        }
    };
}

engines! {
    /// Enumeration, split over prefixes.
    Prefix => prefix::Enumeration,
    /// Length doubling.
    Doubling => doubling::LengthDoubling,
    /// Length doubling on an endless board, with all its symmetries.
    Lattice => doubling::lattice::LatticeDoubling,
    /// The frontier sweep, in its cheapest form that fits.
    Frontier => frontier::Frontier::Exact,
    /// The frontier sweep by residues, where that applies.
    Passes => frontier::Frontier::Passes,
    /// The frontier sweep in two halves, by slices.
    Halves => frontier::Frontier::Halves,
    /// A sweep that drops the states which cannot become a walk of the length.
    Sparse => layered::Layered::Sparse,
    /// A search that merges the walks which have the same future.
    Memo => layered::Layered::Memo,
    /// A plain search from each square, on boards and graphs of over 1024.
    Starts => starts::EachStart,
    /// Sums over the squares' degrees, for walks of up to five on boards and graphs of over 1024.
    Degrees => degrees::Degrees,
    /// One column's transfer matrix, for the tours and totals of boards of one width.
    Transfer => transfer::Transfer,
}
