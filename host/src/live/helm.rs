//! Helm's record of a release.

use super::expiry::Expiry;
use crate::json::Json;
use crate::{Object, ObjectRef, Status};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::cmp::Reverse;
use std::io::Read;

/// A record is at most 1 MiB in its Secret, and real ones grow about tenfold.
const MAX_RELEASE_BYTES: u64 = 64 << 20;

/// Bounds the records that are unpacked. By default Helm keeps ten.
const MAX_ROLLBACKS: usize = 10;

const GZIP_MAGIC: [u8; 3] = [0x1f, 0x8b, 0x08];

/// What stands for the release itself in a report.
pub(super) fn id(namespace: &str, name: &str) -> ObjectRef {
    ObjectRef::new("helm.sh/v3", "Release", namespace, name)
}

/// The label selector of a release's records; `None` if Helm would refuse the name.
pub(super) fn selector(name: &str) -> Option<String> {
    let is_valid = name.len() <= 53 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-.".contains(&byte));
    let has_plain_ends = name.starts_with(char::is_alphanumeric) && name.ends_with(char::is_alphanumeric);
    (is_valid && has_plain_ends).then(|| format!("owner=helm,name={name}"))
}

pub(super) fn newest_first(mut records: Vec<Object>) -> Vec<Object> {
    records.sort_by_cached_key(|it| Reverse(it.metadata().get("labels").get("version").text().parse::<u64>().ok()));
    records
}

/// The value of a key in a Secret or a ConfigMap.
pub(super) fn record_field(record: &Object, key: &str) -> Result<Vec<u8>, String> {
    let value = record.json().get("data").get(key);
    match record.id().kind() {
        _ if !value.exists() => Err(format!("it has no key `{key}`")),
        "Secret" => STANDARD.decode(&*value.text()).map_err(|_| format!("its key `{key}` is not base64")),
        _ => Ok(value.text().as_bytes().to_vec()),
    }
}

pub(super) struct Release {
    revision: u64,
    chart_version: String,
    status: String,
    description: String,
    /// The revisions, with their chart versions, since which there have been only rollbacks.
    rolled_back: Vec<(u64, String)>,
    pub(super) objects: Vec<Listed>,
}

pub(super) struct Listed {
    pub(super) id: ObjectRef,
    pub(super) expiry: Expiry,
    /// Whether it stays when the release is uninstalled.
    pub(super) is_kept: bool,
}

impl Release {
    /// No error quotes the record, which holds the values of the release's Secrets.
    pub(super) fn read(record: &Object) -> Result<Self, String> {
        let mut bytes = STANDARD.decode(record_field(record, "release")?).map_err(|_| "it is not base64")?;
        if bytes.starts_with(&GZIP_MAGIC) {
            let packed = std::mem::take(&mut bytes);
            let mut unpacked = flate2::read::GzDecoder::new(&packed[..]).take(MAX_RELEASE_BYTES + 1);
            if unpacked.read_to_end(&mut bytes).map_err(|_| "it is not gzip")? as u64 > MAX_RELEASE_BYTES {
                return Err("it unpacks to more than 64 MiB, which is the limit".into());
            }
        }
        let text = crate::object::compact(&String::from_utf8_lossy(&bytes)).map_err(|_| "it is not JSON")?;
        let [revision, info, chart, manifest] = Json(&text).pick(["version", "info", "chart", "manifest"]);
        let objects = Object::read("", manifest.text().as_bytes());
        let objects = objects.map_err(|_| "its manifest is not Kubernetes objects; see `helm get manifest`")?;
        Ok(Self {
            revision: revision.scalar().parse().map_err(|_| "it has no revision")?,
            chart_version: chart.get("metadata").get("version").text().into(),
            status: info.get("status").text().into(),
            description: crate::text::clip(&info.get("description").text(), 1024).into(),
            rolled_back: Vec::new(),
            objects: objects.iter().map(Listed::of).collect(),
        })
    }

    /// Notes what it has rolled back, from the records before it, newest first.
    pub(super) fn after(mut self, earlier: &[Object]) -> Self {
        let mut earlier = earlier.iter().take(MAX_ROLLBACKS).map_while(|record| Self::read(record).ok());
        let mut is_rollback = self.is_rollback();
        while is_rollback && let Some(undone) = earlier.next() {
            is_rollback = undone.is_rollback();
            self.rolled_back.push((undone.revision, undone.chart_version));
        }
        self
    }

    /// Only the description tells: `Rollback to 2`, or `Rollback "shop" failed: …`.
    fn is_rollback(&self) -> bool {
        self.description.starts_with("Rollback ")
    }

    pub(super) fn is_deployed(&self) -> bool {
        self.status == "deployed"
    }

    pub(super) fn is_pending(&self) -> bool {
        self.status.starts_with("pending")
    }

    /// The status, reason and message of the release itself.
    pub(super) fn verdict(&self) -> (Status, &'static str, String) {
        let (status, reason) = match &*self.status {
            "deployed" => (Status::Healthy, "Deployed"),
            "failed" => (Status::Failed, "ReleaseFailed"),
            "uninstalling" => (Status::Terminating, "Uninstalling"),
            "uninstalled" => (Status::Missing, "Uninstalled"),
            // The record that supersedes it is about to be seen.
            "superseded" => (Status::Progressing, "Superseded"),
            _ if self.is_pending() => (Status::Progressing, "ReleasePending"),
            _ => (Status::Unknown, "UnknownStatus"),
        };
        (status, reason, format!("revision {} is {}: {}", self.revision, self.status, self.description))
    }

    /// The verdict if this is not the revision that is wanted: a number, or a version of the chart.
    pub(super) fn differs_from(&self, wanted: &str) -> Option<(Status, &'static str, String)> {
        let (revision, chart) = (self.revision, &self.chart_version);
        let rolled_back = self.rolled_back.iter().find(|(_, chart)| chart == wanted);
        let replaced = match wanted.parse::<u64>() {
            Ok(number) if number == revision => return None,
            Ok(number) => (number < revision).then(|| number.to_string()),
            Err(_) if wanted == chart => return None,
            // An upgrade to another version proves nothing: the wanted one may be a downgrade still to come.
            Err(_) => rolled_back.map(|(number, _)| format!("{number}, of chart version {wanted}")),
        };
        Some(match replaced {
            Some(replaced) => {
                let message = format!("revision {revision} has replaced {replaced}: {}", self.description);
                (Status::Failed, "RevisionSuperseded", message)
            }
            None => {
                let message =
                    format!("waiting for {wanted}; the release is at revision {revision}, of chart version {chart}");
                (Status::Progressing, "AwaitingRevision", message)
            }
        })
    }
}

impl Listed {
    fn of(object: &Object) -> Self {
        Self {
            id: object.id().clone(),
            expiry: Expiry::of(object),
            is_kept: object.metadata().get("annotations").get("helm.sh/resource-policy").text() == "keep",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use flate2::{Compression, write::GzEncoder};
    use proptest::prelude::*;
    use std::io::Write;

    fn read(packed: &[u8]) -> Result<Release, String> {
        let data = serde_json::json!({"release": STANDARD.encode(STANDARD.encode(packed))});
        Release::read(&Object::new(&serde_json::json!({"apiVersion": "v1", "kind": "Secret", "data": data})).unwrap())
    }

    fn gzip(chunk: &[u8], times: usize) -> Vec<u8> {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        (0..times).for_each(|_| packer.write_all(chunk).unwrap());
        packer.finish().unwrap()
    }

    const RECORD: &str = r#"{"version":3,"info":{"status":"deployed"},"chart":{"metadata":{"version":"1.2.0"}},
        "manifest":"---\n# Source: a\napiVersion: v1\nkind: Service\nmetadata: {name: web}\n"}"#;

    #[test]
    fn only_the_wanted_revision_counts() {
        let release = read(&gzip(RECORD.as_bytes(), 1)).unwrap();
        let status = |wanted| release.differs_from(wanted).map(|verdict| verdict.0);
        assert_eq!([status("3"), status("1.2.0")], [None, None]);
        assert_eq!([status("4"), status("1.3.0")], [Some(Status::Progressing); 2]);
        assert_eq!(status("2"), Some(Status::Failed));
    }

    #[test]
    fn a_gzip_bomb_is_refused() {
        assert!(read(&gzip(&[b' '; 1 << 20], 65)).err().unwrap().contains("more than 64 MiB"));
    }

    #[test]
    fn an_error_does_not_quote_the_manifest() {
        assert!(!read(br#"{"version":1,"manifest":"hunter2"}"#).err().unwrap().contains("hunter2"));
    }

    #[test]
    fn a_name_cannot_widen_the_selector() {
        assert_eq!(selector("shop,name!=x"), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_damaged_record_is_read_or_refused(edits in prop::collection::vec(any::<(usize, u8)>(), 1..4), packed: bool) {
            let mut bytes = if packed { gzip(RECORD.as_bytes(), 1) } else { RECORD.into() };
            for (at, byte) in edits {
                let at = at % bytes.len();
                bytes[at] = byte;
            }
            prop_assert!(read(&bytes).map_or_else(|problem| problem.starts_with("it"), |it| it.objects.len() <= 1));
        }
    }
}
