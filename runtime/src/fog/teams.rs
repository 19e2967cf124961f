use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// A set of team indices.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Teams(pub u64);

const _: () = assert!(crate::limits::MAX_TEAMS <= u64::BITS as usize);

impl Teams {
    pub const NONE: Self = Self(0);

    /// Empty for an index past the limit.
    pub fn only(team: usize) -> Self {
        Self(if team < u64::BITS as usize { 1 << team } else { 0 })
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn contains(self, team: usize) -> bool {
        self.meets(Self::only(team))
    }

    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let team = (!self.is_empty()).then_some(self.0.trailing_zeros() as usize)?;
            self = self - Self::only(team);
            Some(team)
        })
    }
}

impl FromIterator<usize> for Teams {
    fn from_iter<I: IntoIterator<Item = usize>>(teams: I) -> Self {
        teams.into_iter().map(Self::only).fold(Self::NONE, Self::bitor)
    }
}

impl BitAnd for Teams {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Teams {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Teams {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Teams {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// Whose sight each team has. Sharing is one-way, and is not passed on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sharing {
    sources: Vec<Teams>,
}

impl Sharing {
    pub fn new(teams: usize) -> Self {
        Self { sources: (0..teams).map(Teams::only).collect() }
    }

    /// A team always keeps its own sight.
    pub fn set(&mut self, from: usize, to: usize, shared: bool) {
        let others = self.sources[to] - Teams::only(from);
        self.sources[to] = others | Teams::only(if shared { from } else { to });
    }

    /// The teams whose sight `viewer` has, itself included.
    pub fn sources(&self, viewer: usize) -> Teams {
        self.sources.get(viewer).copied().unwrap_or_default()
    }

    /// The teams that have the sight of any of `sources`.
    pub fn viewers(&self, sources: Teams) -> Teams {
        (0..self.sources.len()).filter(|&viewer| self.sources[viewer].meets(sources)).collect()
    }
}
