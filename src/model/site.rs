//! The public judges whose way of building a solution is known. Their facts are in `config/sites.toml`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    AtCoder,
    Codeforces,
    Kattis,
}

impl Site {
    pub const ALL: [Self; 3] = [Self::AtCoder, Self::Codeforces, Self::Kattis];

    /// Returns the site's name as it is written in settings and after `--site`.
    pub fn name(self) -> &'static str {
        match self {
            Self::AtCoder => "atcoder",
            Self::Codeforces => "codeforces",
            Self::Kattis => "kattis",
        }
    }

    /// The site that a problem's address belongs to.
    pub fn of_url(url: &str) -> Option<Self> {
        let (_scheme, rest) = url.split_once("://")?;
        let authority = rest.split(['/', '?', '#']).next()?;
        let host = authority.rsplit('@').next()?.split(':').next()?.to_ascii_lowercase();
        let is_within = |domain: &&str| host == *domain || host.ends_with(&format!(".{domain}"));
        Self::ALL.into_iter().find(|site| site.domains().iter().any(is_within))
    }

    fn domains(self) -> &'static [&'static str] {
        match self {
            Self::AtCoder => &["atcoder.jp"],
            Self::Codeforces => {
                &["codeforces.com", "codeforces.ru", "codeforces.net", "codeforces.ml", "codeforc.es"]
            }
            Self::Kattis => &["kattis.com"],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_host_of_an_address_names_a_site() {
        assert_eq!(Site::of_url("https://atcoder.jp/contests/abc1/tasks/abc1_a"), Some(Site::AtCoder));
        assert_eq!(Site::of_url("http://M1.Codeforces.com:80/contest/1?x"), Some(Site::Codeforces));
        assert_eq!(Site::of_url("https://open.kattis.com"), Some(Site::Kattis));
        for other in ["https://notatcoder.jp/", "https://example.org/atcoder.jp", "atcoder", ""] {
            assert_eq!(Site::of_url(other), None, "{other}");
        }
    }
}
