//! Dotted version numbers, compared numerically part by part.

use std::str::FromStr;

use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, derive_more::Display)]
#[display("{}", Vec::from_iter(_0.iter().map(u64::to_string)).join("."))]
#[serde(try_from = "String")]
pub struct Version(Vec<u64>);

impl Version {
    pub fn new(major: u64, minor: u64) -> Self {
        Self(vec![major, minor])
    }

    /// The first two parts: 0.17 for 0.17.1.
    pub fn series(&self) -> Self {
        Self(self.0.iter().copied().take(2).collect())
    }

    pub fn starts_with(&self, start: &Self) -> bool {
        self.0.starts_with(&start.0)
    }
}

impl FromStr for Version {
    type Err = String;

    /// Ignores a suffix such as `-rc1`.
    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('-').map_or(text, |(numbers, _)| numbers);
        let parts: Result<_, _> = numbers.trim().split('.').map(str::parse).collect();
        parts.map(Self).map_err(|_| format!("`{text}` is not a version such as 3.28"))
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn parts_compare_as_numbers() {
        let version = |text: &str| text.parse::<Version>().unwrap();
        assert!(version("3.9.6") < Version::new(3, 28));
        assert!(version("3.28.0-rc1") >= Version::new(3, 28));
        assert!(version("4.0") > version("3.31.10"));
        assert!("version".parse::<Version>().is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn versions_read_back_and_keep_their_order(parts in [prop::collection::vec(0..120_u64, 1..4), prop::collection::vec(0..120_u64, 1..4)]) {
            let [one, other] = parts.clone().map(|parts| format!("{}-rc.1", Version(parts)).parse::<Version>().unwrap());
            prop_assert_eq!((&one.0, one.cmp(&other)), (&parts[0], parts[0].cmp(&parts[1])));
        }
    }
}
