//! An output appears whole or not at all.

use std::fs;

use wildwind_io::Staged;

#[test]
fn the_old_file_stays_until_the_new_one_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.bin");
    fs::write(&path, "old").unwrap();
    drop(Staged::new(&path).unwrap());
    drop(Staged::new(&path).unwrap().fill(b"abandoned").unwrap());
    let finished = Staged::new(&path).unwrap().fill(b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    finished.commit().unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut permissions = file.as_file().metadata().unwrap().permissions();
    permissions.set_readonly(true);
    file.as_file().set_permissions(permissions).unwrap();
    assert_eq!(Staged::new(file.path()).err().unwrap().to_string(), "it is read-only");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    Staged::new(&link).unwrap().fill(b"new").unwrap().commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
