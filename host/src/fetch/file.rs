//! Writes files so that no reader sees half of one.

use crate::{Error, Result};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

const UNFINISHED: &str = ".kubehale-unfinished-";

/// An unfinished file of this age was left by a process that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Replaces `path` in one step. The file is prepared in `scratch`, which is `path`'s directory or above it.
pub(crate) fn write_atomically(path: &Path, scratch: &Path, bytes: &[u8]) -> Result<()> {
    let scratch = if scratch.as_os_str().is_empty() { Path::new(".") } else { scratch };
    let write = || -> io::Result<()> {
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        remove_abandoned(scratch);
        // Made as any other file is, so that the umask decides who may read it.
        let mut file =
            tempfile::Builder::new().prefix(UNFINISHED).make_in(scratch, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|error| Error::rule(format_args!("cannot write {}: {error}", path.display())))
}

fn remove_abandoned(dir: &Path) {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED)) {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > ABANDONED_AFTER) {
            _ = fs::remove_file(entry.path());
        }
    }
}
