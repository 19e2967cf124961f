use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Names an object, team or type for good. Ids are random, so that two people's additions merge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct Id(u64);

impl Id {
    /// Sorts after every other. It stands for what is no object.
    pub const LAST: Self = Self(u64::MAX);

    pub fn random() -> Self {
        Self(fastrand::u64(..))
    }

    /// The same `count` ascending ids every time, for things whose order must survive.
    pub fn ascending(count: usize) -> Vec<Self> {
        let mut rng = fastrand::Rng::with_seed(count as u64);
        let gap = u64::MAX / count.max(1) as u64;
        (0..count as u64).map(|index| Self(index * gap + rng.u64(..gap))).collect()
    }
}

impl TryFrom<String> for Id {
    type Error = String;
    fn try_from(text: String) -> Result<Self, String> {
        u64::from_str_radix(&text, 16).map(Self).map_err(|_| format!("{text:?} is not an id of up to 16 hex digits"))
    }
}

impl From<Id> for String {
    fn from(id: Id) -> Self {
        format!("{:016x}", id.0)
    }
}
