package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"pooldeck/model"
	"pooldeck/model/journal"
)

// Marks are small files beside the journal, so that starting up lists a folder and need not read the whole journal.
const (
	runningFolder   = "running"
	abandonedFolder = "abandoned"
)

// Hold marks an entry as under way until release is called. The system drops the lock if the
// process dies, and that is how the next one tells a dead write from a live one.
func (j *Journal) Hold(id string) (release func(), err error) {
	folder := filepath.Join(j.folder, runningFolder)
	if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
		return nil, j.unwritable(err)
	}
	// Between the making of a mark and its locking, Orphans would take it for a dead one.
	unlock, err := j.lock()
	if err != nil {
		return nil, j.unwritable(err)
	}
	defer unlock()
	lock := flock.New(filepath.Join(folder, id), flock.SetPermissions(ownerOnlyFile))
	held, err := lock.TryLock()
	if err != nil {
		return nil, j.unwritable(err)
	}
	if !held {
		return nil, errors.New("another pooldeck is running entry " + id + " now; wait for it to end")
	}
	return func() {
		_ = os.Remove(lock.Path())
		_ = lock.Close()
	}, nil
}

// Orphans calls settle with each entry whose process died while it was under way.
// An entry stays an orphan if settle reports false.
func (j *Journal) Orphans(settle func(journal.Entry) bool) error {
	marks, _ := os.ReadDir(filepath.Join(j.folder, runningFolder)) // none, if it cannot be read
	for _, mark := range marks {
		lock := flock.New(filepath.Join(j.folder, runningFolder, mark.Name()), flock.SetFlag(os.O_RDONLY))
		if !j.claim(lock) {
			continue
		}
		entry, found, err := j.Find(mark.Name())
		// A process that died before its first line sent nothing.
		isSettled := err == nil && !found
		if found {
			isSettled = settle(entry)
		}
		if isSettled {
			_ = os.Remove(lock.Path())
		}
		if err := errors.Join(err, lock.Close()); err != nil {
			return err
		}
	}
	return nil
}

// claim locks a mark, and so reports whether its process is dead.
func (j *Journal) claim(mark *flock.Flock) bool {
	unlock, err := j.lock()
	if err == nil {
		defer unlock()
	}
	held, _ := mark.TryLock()
	return held
}

func (j *Journal) abandonedPath(key model.Key) string {
	sum := sha256.Sum256([]byte(key))
	return filepath.Join(j.folder, abandonedFolder, hex.EncodeToString(sum[:16]))
}

// SetAbandoned hides a pool from pooldeck, or shows it again.
func (j *Journal) SetAbandoned(key model.Key, abandoned bool) error {
	path := j.abandonedPath(key)
	if !abandoned {
		if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), ownerOnlyFolder); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(key), ownerOnlyFile)
}

// Abandoned lists the hidden pools. What cannot be read hides nothing.
func (j *Journal) Abandoned() map[model.Key]bool {
	folder := filepath.Join(j.folder, abandonedFolder)
	marks, _ := os.ReadDir(folder)
	keys := map[model.Key]bool{}
	for _, mark := range marks {
		if key, err := os.ReadFile(filepath.Join(folder, mark.Name())); err == nil {
			keys[model.Key(key)] = true
		}
	}
	return keys
}
