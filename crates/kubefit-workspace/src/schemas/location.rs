//! Where a catalogue keeps its schemas, written as kubeconform's `-schema-location` takes it.

use kubefit::SchemaName;
use kubefit_model::{alternatives, quoted};

use crate::{EntryKind, Failure, Host, is_absent};

const PUBLIC_CATALOGUE: &str = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";

const CATALOGUE_LAYOUT: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

/// What kubeconform adds to a location that does not end in `json`.
const KUBECONFORM_LAYOUT: &str = "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";

/// The text that a variable stands for, given the schema and the release.
type Variable = fn(&SchemaName, &str) -> String;

const VARIABLES: [(&str, Variable); 6] = [
    (".Group", |name, _| name.group().to_owned()),
    (".ResourceKind", |name, _| name.kind().to_owned()),
    (".ResourceAPIVersion", |name, _| name.version().to_owned()),
    (".KindSuffix", |name, _| {
        let label = name.group().split('.').next().unwrap_or_default();
        format!("-{label}-{}", name.version())
    }),
    (".NormalizedKubernetesVersion", |_, release| {
        release.to_owned()
    }),
    (".StrictSuffix", |_, _| "-strict".to_owned()),
];

/// A URL or a path with variables in it.
pub struct SchemaLocation {
    /// Up to the first variable.
    start: String,
    /// Each variable, with the text after it.
    rest: Vec<(Variable, String)>,
}

impl SchemaLocation {
    /// In the order in which they are tried. With no template, it is the public catalogue.
    pub fn parse_all(templates: &[String]) -> Result<Vec<Self>, Failure> {
        if templates.is_empty() {
            return Ok(vec![Self::parse(&format!(
                "{PUBLIC_CATALOGUE}/{CATALOGUE_LAYOUT}"
            ))?]);
        }
        let whole = |template: &String| match template.trim_end_matches('/') {
            // In kubeconform this word stands for the built-in kinds, which need no schemas here.
            "default" => Vec::new(),
            _ if template.ends_with("json") || template.contains(".ResourceKind") => {
                vec![template.clone()]
            }
            base => vec![
                format!("{base}/{CATALOGUE_LAYOUT}"),
                format!("{base}/{KUBECONFORM_LAYOUT}"),
            ],
        };
        let templates: Vec<_> = templates.iter().flat_map(whole).collect();
        if templates.is_empty() {
            return Err(Failure::new(
                "`--from default` names only the built-in kinds, which need no schemas: leave it out",
            ));
        }
        templates
            .iter()
            .map(|template| Self::parse(template))
            .collect()
    }

    fn parse(template: &str) -> Result<Self, Failure> {
        let mistake = |why: &str| {
            Failure(format!(
                "`--from` cannot be `{}`: {why}",
                without_login(template)
            ))
        };
        let mut pieces = template.split("{{");
        let start = pieces.next().unwrap_or_default();
        match template.split_once("://") {
            _ if template.contains(char::is_control) => {
                return Err(mistake("it has a control character"));
            }
            None => {}
            Some(("http" | "https", _)) => {
                let (_, after_scheme) = start.split_once("://").unwrap_or_default();
                if after_scheme.find('/').is_none_or(|end| end == 0) {
                    return Err(mistake("write out its host, which no manifest may choose"));
                }
            }
            Some(_) => {
                return Err(mistake(
                    "give a URL with `https://` or `http://`, or a path",
                ));
            }
        }
        let variable = |piece: &str| {
            let (name, after) = piece
                .split_once("}}")
                .ok_or_else(|| mistake("a `{{` is not closed"))?;
            let known = VARIABLES.iter().find(|(known, _)| *known == name.trim());
            let (_, variable) = known.ok_or_else(|| {
                let names = alternatives(VARIABLES.map(|(name, _)| name));
                mistake(&format!("in place of {} use {names}", quoted(name.trim())))
            })?;
            Ok((*variable, after.to_owned()))
        };
        let rest = pieces.map(variable).collect::<Result<_, Failure>>()?;
        if !template.contains(".ResourceKind") {
            return Err(mistake(
                "without `{{.ResourceKind}}` every kind would get the same schema",
            ));
        }
        Ok(Self {
            start: start.to_owned(),
            rest,
        })
    }

    /// Fails on a path whose folder is missing, in which each schema would merely seem to be absent.
    pub fn require_folder(&self, host: &dyn Host) -> Result<(), Failure> {
        let folder = self.start.rsplit_once(['/', '\\']).unwrap_or_default().0;
        if self.is_url() || folder.is_empty() {
            return Ok(());
        }
        let fault = match host.kind_of(folder) {
            Ok(EntryKind::Folder) => return Ok(()),
            Ok(_) => "is not a folder",
            Err(error) if is_absent(&error) => "does not exist",
            Err(error) => return Err(Failure::of_file("read", folder, &error)),
        };
        Err(Failure(format!(
            "`--from` names the folder `{folder}`, which {fault}"
        )))
    }

    pub(super) fn is_url(&self) -> bool {
        self.start.contains("://")
    }

    /// `release` is such as `v1.34.0`, or `master`.
    pub(super) fn of(&self, name: &SchemaName, release: &str) -> String {
        let rest = self
            .rest
            .iter()
            .map(|(variable, after)| variable(name, release) + after);
        self.start.clone() + &rest.collect::<String>()
    }
}

/// A URL as a message may show it: without a user, a password, or a query, which may hold a token.
pub(super) fn without_login(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("://") else {
        return address.to_owned();
    };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    format!(
        "{scheme}://{host}{}",
        path.split('?').next().unwrap_or_default()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(templates: &[&str]) -> Result<Vec<String>, String> {
        let name = SchemaName::of("shop.example.com", "v1beta1", "GiftCard").unwrap();
        let templates: Vec<_> = templates.iter().map(|&it| it.to_owned()).collect();
        let locations = SchemaLocation::parse_all(&templates).map_err(|failure| failure.0)?;
        Ok(locations.iter().map(|it| it.of(&name, "v1.30.0")).collect())
    }

    #[test]
    fn the_default_is_the_public_catalogue() {
        assert_eq!(
            addresses(&[]).unwrap(),
            [
                "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main/shop.example.com/giftcard_v1beta1.json"
            ]
        );
    }

    #[test]
    fn templates_mean_what_they_do_in_kubeconform() {
        assert_eq!(
            addresses(&[
                "default",
                "{{ .Group }}/{{ .ResourceKind }}{{ .KindSuffix }}.json",
                "https://example.com/all/"
            ])
            .unwrap(),
            [
                "shop.example.com/giftcard-shop-v1beta1.json",
                "https://example.com/all/shop.example.com/giftcard_v1beta1.json",
                "https://example.com/all/v1.30.0-standalone-strict/giftcard-shop-v1beta1.json",
            ]
        );
    }

    #[test]
    fn no_manifest_chooses_the_host() {
        for start in [
            "https://",
            "https://example.com",
            "https://example.",
            "https://a@",
            "https:///",
            "https://example.com:80",
        ] {
            let template = format!("{start}{{{{.Group}}}}/{{{{.ResourceKind}}}}.json");
            assert!(
                addresses(&[&template])
                    .unwrap_err()
                    .contains("write out its host"),
                "{start}"
            );
        }
        for (group, version, kind) in [
            ("..", "v1", "A"),
            ("a.b/..", "v1", "A"),
            ("a.b@c.d", "v1", "A"),
            ("a.b", "..", "A"),
            ("a.b", "v1", "../A"),
            ("a.b", "v1", "A?b"),
            ("a.b", "v1", "A\\b"),
            ("a.b", "v1", ""),
        ] {
            assert_eq!(
                SchemaName::of(group, version, kind),
                None,
                "{group} {version} {kind}"
            );
        }
    }

    #[test]
    fn mistakes_are_named_and_show_no_password() {
        for (template, why) in [
            (
                "https://me:hunter2@example.com/{{.Kind}}.json?token=hunter2.json",
                "in place of `.Kind` use",
            ),
            ("https://example.com/{{.ResourceKind.json", "not closed"),
            ("https://example.com/one.json", "the same schema"),
            (
                "ftp://example.com/{{.ResourceKind}}.json",
                "give a URL with",
            ),
            (
                "{{.Group}}://example.com/{{.ResourceKind}}.json",
                "give a URL with",
            ),
            ("default", "leave it out"),
        ] {
            let message = addresses(&[template]).unwrap_err();
            assert!(
                message.contains(why) && !message.contains("hunter2"),
                "{message}"
            );
        }
    }
}
