//! The kinds of input that can be asked for, and how values are spread over their range in each.

use std::str::FromStr;

use super::random::{Random, scrambled};
use crate::input::spec::plan::interval::Interval;
use crate::text::did_you_mean;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub name: &'static str,
    pub(super) sizes: Sizes,
    pub(super) split: Split,
    /// With none, each variable gets a spread of its own by chance.
    pub(super) parameters: Option<Spread>,
    pub(super) elements: Option<Spread>,
    pub(super) tree: Option<Tree>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sizes {
    Largest,
    Smallest,
    Any,
}

/// How sizes divide a bound that they share, be it on a sum over cases or on a product.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Split {
    /// There is one huge case, with sizes that are alike.
    Even,
    /// There is one huge case, in which the first size takes all that it can.
    FirstTakesAll,
    LastTakesAll,
    SomeCases,
    ManyCases,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spread {
    Uniform,
    /// Every count of digits is as likely.
    Magnitudes,
    Lowest,
    Highest,
    Middle,
    NearTop,
    Equal,
    Rising,
    Falling,
    Extreme,
    Few,
    /// Most are the same.
    Skewed,
    Zigzag,
    /// The rows are `1 2`, `2 3` and so on.
    Chain,
    /// The first of a pair is low, and the second is high.
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tree {
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A long path that ends in a star.
    Broom,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub row: usize,
    pub rows: usize,
    /// How many values of the same range come before it in its row, and whether another follows.
    pub column: usize,
    pub has_partner: bool,
    /// This is the same for all the values of one variable in one input.
    pub salt: u64,
}

const fn largest(
    name: &'static str,
    split: Split,
    parameters: Spread,
    elements: Spread,
    tree: Tree,
) -> Shape {
    Shape {
        name,
        sizes: Sizes::Largest,
        split,
        parameters: Some(parameters),
        elements: Some(elements),
        tree: Some(tree),
    }
}

impl Shape {
    pub const RANDOM: Self = largest("random", Split::Even, Spread::Highest, Spread::Uniform, Tree::Random);
    /// The likeliest to break a program come first.
    pub const FULL_SIZE: [Self; 13] = [
        Self::RANDOM,
        largest("largest", Split::FirstTakesAll, Spread::Highest, Spread::Highest, Tree::Binary),
        largest("many-cases", Split::ManyCases, Spread::Highest, Spread::Uniform, Tree::Random),
        largest("sorted", Split::Even, Spread::Uniform, Spread::Rising, Tree::Path),
        largest("reversed", Split::LastTakesAll, Spread::Highest, Spread::Falling, Tree::Broom),
        largest("lowest", Split::Even, Spread::Highest, Spread::Lowest, Tree::Star),
        largest("extreme", Split::LastTakesAll, Spread::Extreme, Spread::Extreme, Tree::Binary),
        largest("few-distinct", Split::SomeCases, Spread::Uniform, Spread::Few, Tree::Random),
        largest("equal", Split::FirstTakesAll, Spread::Uniform, Spread::Equal, Tree::Caterpillar),
        largest("wide", Split::Even, Spread::Magnitudes, Spread::Wide, Tree::Broom),
        largest("path", Split::Even, Spread::Highest, Spread::Chain, Tree::Path),
        largest("star", Split::Even, Spread::Lowest, Spread::Skewed, Tree::Star),
        largest("caterpillar", Split::Even, Spread::Lowest, Spread::Zigzag, Tree::Caterpillar),
    ];
    pub const SMALLEST: Self = Self {
        sizes: Sizes::Smallest,
        ..largest("smallest", Split::Even, Spread::Lowest, Spread::Lowest, Tree::Path)
    };
    /// All is left to chance.
    pub const MIXED: Self = Self {
        name: "mixed",
        sizes: Sizes::Any,
        split: Split::Even,
        parameters: None,
        elements: None,
        tree: None,
    };
    /// This is as `MIXED`, but the values grow only with the sizes, so that a brute force can follow.
    pub const GENTLE: Self = Self { name: "gentle", ..Self::MIXED };
    /// This is as `RANDOM`, but parameters lie midway, since at either end a problem often becomes trivial. In an
    /// input with no sizes, the numbers take their place.
    pub const GROWING: Self = Self { name: "growing", parameters: Some(Spread::Middle), ..Self::RANDOM };

    pub fn all() -> impl Iterator<Item = Self> {
        Self::FULL_SIZE.into_iter().chain([Self::SMALLEST, Self::MIXED, Self::GENTLE, Self::GROWING])
    }

    /// Whether its sizes are fixed, so that an input of other sizes is not what was asked for.
    pub fn has_fixed_sizes(self) -> bool {
        self.sizes != Sizes::Any
    }

    /// The same sizes, with all else left to chance.
    pub fn loosened(self) -> Self {
        Self { parameters: None, elements: None, ..self }
    }
}

impl FromStr for Shape {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all().find(|shape| shape.name == name).ok_or_else(|| {
            format!("there is no shape `{name}`{}", did_you_mean(name, Self::all().map(|shape| shape.name)))
        })
    }
}

impl Tree {
    pub fn any(random: &mut Random) -> Self {
        random.choice(&[
            Self::Random,
            Self::Random,
            Self::Random,
            Self::Path,
            Self::Star,
            Self::Caterpillar,
            Self::Binary,
            Self::Broom,
        ])
    }

    /// The parent of each vertex but the root, which is 0, comes before it.
    pub fn parent(self, vertex: usize, vertices: usize, random: &mut Random) -> usize {
        let spine = vertices.div_ceil(2);
        match self {
            Self::Random => random.below(vertex),
            Self::Star => 0,
            Self::Binary => (vertex - 1) / 2,
            Self::Caterpillar if vertex >= spine => vertex - spine,
            Self::Broom if vertex >= spine => spine - 1,
            Self::Path | Self::Caterpillar | Self::Broom => vertex - 1,
        }
    }
}

impl Spread {
    pub fn any(random: &mut Random) -> Self {
        use Spread::*;
        if random.below(5) < 2 {
            return random.choice(&[Uniform, Uniform, Uniform, Magnitudes]);
        }
        random.choice(&[
            Magnitudes, Lowest, Highest, NearTop, Equal, Rising, Falling, Extreme, Extreme, Few, Few, Skewed,
            Zigzag, Chain, Wide,
        ])
    }

    /// A value of an interval that is not empty.
    #[inline(always)]
    pub fn pick(self, interval: Interval, spot: Spot, random: &mut Random) -> i128 {
        let Interval { least, most } = interval;
        let favourite = |number: usize| interval.at(scrambled(spot.salt.wrapping_add(number as u64)));
        let margin =
            |random: &mut Random| random.below(interval.width().isqrt().min(1 << 20) as usize) as i128;
        let value = match self {
            Self::Uniform => random.within(interval),
            Self::Lowest => least,
            Self::Highest => most,
            Self::Middle => least.midpoint(most),
            Self::NearTop => most - random.of_any_magnitude(interval.width() - 1),
            Self::Magnitudes => {
                let centre = interval.nearest(0);
                if centre == most || (centre > least && random.one_in(2)) {
                    centre - random.of_any_magnitude(centre.abs_diff(least))
                } else {
                    centre + random.of_any_magnitude(most.abs_diff(centre))
                }
            }
            Self::Equal => favourite(0),
            Self::Few => favourite(random.below(2 + (spot.salt % 3) as usize)),
            Self::Skewed if random.one_in(10) => random.within(interval),
            Self::Skewed => [least, most, favourite(0)][(spot.salt % 3) as usize],
            Self::Rising | Self::Falling => {
                let step = u64::MAX / spot.rows.max(1) as u64;
                let fraction = step * spot.row as u64 + random.bits() % step;
                interval.at(if self == Self::Rising { fraction } else { !fraction })
            }
            Self::Extreme => random.choice(&[least, least, least, most, most, most, least + 1, most - 1, 0]),
            Self::Zigzag if spot.row.is_multiple_of(2) => {
                least + spot.row as i128 / 2 % (1 + interval.width() as i128 / 4)
            }
            Self::Zigzag => most - spot.row as i128 / 2 % (1 + interval.width() as i128 / 4),
            Self::Chain => least + ((spot.row + spot.column) as u128 % interval.width()) as i128,
            Self::Wide if spot.column == 0 && spot.has_partner => least + margin(random),
            Self::Wide => most - margin(random),
        };
        interval.nearest(value)
    }
}
