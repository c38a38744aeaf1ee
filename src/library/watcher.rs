//! Reloads an effect file when it, an include or an asset is saved.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

use super::Library;
use crate::assets::{AssetSource, FileSystem};
use crate::syntax::LoadError;

/// How long the files must be still before they are read.
const SETTLE_TIME: Duration = Duration::from_millis(40);
/// How much longer they must be still before an error is believed, and not put down to a save in
/// progress.
const ERROR_DELAY: Duration = Duration::from_millis(120);
/// How often the files are looked at unprompted, for drives that send no notices and folders that
/// appear later.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

type LoadResult = Result<Library, LoadError>;

/// Loads an effect file again whenever it, an include or an asset changes, on a thread of its own.
///
/// A save is noticed within half a second, however the editor makes it. Each load is all or
/// nothing, so keep the last good library when one fails. Dropping the watcher ends the thread.
///
/// ```no_run
/// // Watch first and load second, so that no save falls between the two.
/// let mut watcher = flak::Watcher::new("data/bullets.ron")?;
/// let mut library = flak::Library::load("data/bullets.ron")?;
/// loop {
///     match watcher.poll() {
///         Some(Ok(edited)) => library = edited,
///         Some(Err(error)) => eprintln!("{error}"),
///         None => {}
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    latest: Arc<Mutex<Option<LoadResult>>>,
    wake: Sender<Wake>,
}

enum Wake {
    Check,
    Quit,
}

impl Watcher {
    /// Starts to watch the file at `path`, which may be broken or missing for now. It is loaded
    /// once, to learn what it names.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let (wake, woken) = channel();
        let prompt = wake.clone();
        let notices = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                // This fails only once the thread has ended.
                let _ = prompt.send(Wake::Check);
            }
        });
        let mut worker = WatchThread {
            disk: FileSystem::around(path.as_ref()),
            root: std::env::current_dir().unwrap_or_default(),
            stamps: Stamps::new(),
            folders: BTreeSet::new(),
            // Without notices, polling still finds a save in time.
            notices: notices.ok(),
            woken,
        };
        drop(worker.load());
        let latest = Arc::default();
        let outbox = Arc::clone(&latest);
        thread::Builder::new()
            .name("flak watcher".into())
            .spawn(move || worker.run(&outbox))?;
        Ok(Self { latest, wake })
    }

    /// The result of the newest load since the last call, if a file has changed. It never waits for
    /// one.
    pub fn poll(&mut self) -> Option<Result<Library, LoadError>> {
        self.latest.try_lock().ok()?.take()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.wake.send(Wake::Quit);
    }
}

/// What changes when a file is saved.
#[derive(Clone, PartialEq)]
struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
    /// These differ even when a tool puts the old length and time back.
    #[cfg(unix)]
    inode: (u64, i64, i64),
}

/// Each file that a load asked for. A missing one has no stamp.
type Stamps = BTreeMap<PathBuf, Option<FileStamp>>;

fn stamp(path: &Path) -> Option<FileStamp> {
    #[cfg(unix)]
    use std::os::unix::fs::MetadataExt;
    let file = fs::metadata(path).ok()?;
    Some(FileStamp {
        length: file.len(),
        modified: file.modified().ok(),
        #[cfg(unix)]
        inode: (file.ino(), file.ctime(), file.ctime_nsec()),
    })
}

fn restamp(stamps: &Stamps) -> Stamps {
    stamps
        .keys()
        .map(|path| (path.clone(), stamp(path)))
        .collect()
}

/// Stamps each file just before it is read.
struct StampingSource {
    disk: FileSystem,
    stamps: RefCell<Stamps>,
}

impl AssetSource for StampingSource {
    fn open(&self, path: &str) -> io::Result<Box<dyn Read + '_>> {
        self.stamps
            .borrow_mut()
            .entry(self.disk.resolve(path))
            .or_insert_with_key(|path| stamp(path));
        self.disk.open(path)
    }

    fn identity(&self, path: &str) -> String {
        self.disk.identity(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.disk.list(folder)
    }
}

struct WatchThread {
    disk: FileSystem,
    /// The folder that was current at the start.
    root: PathBuf,
    stamps: Stamps,
    /// Folders are watched, not files, because many editors save by renaming a new file over the
    /// old.
    folders: BTreeSet<PathBuf>,
    notices: Option<RecommendedWatcher>,
    woken: Receiver<Wake>,
}

impl WatchThread {
    fn run(mut self, outbox: &Mutex<Option<LoadResult>>) {
        while self.wait() {
            if !self.is_stale() {
                // A busy neighbour in the same folder must not keep this thread busy too.
                thread::sleep(SETTLE_TIME);
                continue;
            }
            let seen = restamp(&self.stamps);
            thread::sleep(SETTLE_TIME);
            if restamp(&seen) != seen {
                continue;
            }
            let outcome = self.load();
            if outcome.is_err() {
                thread::sleep(ERROR_DELAY);
            }
            if !self.is_stale() {
                *outbox.lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
            }
        }
    }

    /// Waits for a notice or the next poll. False when it is time to end.
    fn wait(&self) -> bool {
        match self.woken.recv_timeout(POLL_INTERVAL) {
            Ok(Wake::Quit) | Err(RecvTimeoutError::Disconnected) => false,
            _ => self
                .woken
                .try_iter()
                .all(|wake| matches!(wake, Wake::Check)),
        }
    }

    fn is_stale(&self) -> bool {
        self.stamps
            .iter()
            .any(|(path, known)| stamp(path) != *known)
    }

    fn load(&mut self) -> LoadResult {
        let disk = FileSystem::around(&self.root.join(self.disk.resolve(&self.disk.name)));
        let source = StampingSource {
            disk,
            stamps: RefCell::default(),
        };
        let outcome = Library::from_disk(&self.disk, &source);
        self.stamps = source.stamps.into_inner();
        let folders: BTreeSet<_> = self
            .stamps
            .keys()
            .filter_map(|file| file.parent()?.canonicalize().ok())
            .collect();
        if let Some(notices) = &mut self.notices {
            // A folder that cannot be watched is left to polling.
            self.folders
                .difference(&folders)
                .for_each(|folder| drop(notices.unwatch(folder)));
            folders
                .difference(&self.folders)
                .for_each(|folder| drop(notices.watch(folder, RecursiveMode::NonRecursive)));
        }
        self.folders = folders;
        outcome
    }
}
