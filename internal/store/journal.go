// Package store keeps the state folder: the journal, which gets every write before it is sent,
// and the marks of running writes and abandoned pools.
//
// The journal is the only record. Queries (queries.go) find its lines through an index (index.go) of all but its
// last few hundred kilobytes. Readers extend or rebuild the index (catalog.go), so any program may append.
package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"pooldeck/model/journal"
)

const (
	ownerOnlyFile   = 0o600
	ownerOnlyFolder = 0o700
)

// Journal is the state folder.
type Journal struct {
	folder string

	mu      sync.Mutex
	catalog *catalog
	recent  atomic.Pointer[recent]
}

// At does no I/O.
func At(folder string) *Journal { return &Journal{folder: folder} }

// Path is the file that holds the entries.
func (j *Journal) Path() string { return filepath.Join(j.folder, "journal.jsonl") }

// NewID makes an entry's ID.
func NewID() string { return strings.ToLower(rand.Text()[:8]) }

func (j *Journal) unwritable(err error) error {
	return fmt.Errorf("cannot write the journal: %w; set XDG_STATE_HOME to a folder that you can write to", err)
}

// Append adds the entry as it now stands and syncs it. The last line with an ID is the one that counts.
func (j *Journal) Append(entry journal.Entry) error {
	entry.FormatVersion = journal.FormatVersion
	entry.UndoneBy = ""
	entry.Pools = nil
	line, err := json.Marshal(entry)
	if err == nil {
		err = j.appendLine(line)
	}
	if err != nil {
		return j.unwritable(err)
	}
	return nil
}

// lock keeps other processes from appending, and from making or clearing marks.
func (j *Journal) lock() (unlock func(), err error) {
	if err := os.MkdirAll(j.folder, ownerOnlyFolder); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(j.folder, "journal.lock"), flock.SetPermissions(ownerOnlyFile))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

func (j *Journal) appendLine(line []byte) (err error) {
	unlock, err := j.lock()
	if err != nil {
		return err
	}
	defer unlock()
	file, err := os.OpenFile(j.Path(), os.O_RDWR|os.O_CREATE|os.O_APPEND, ownerOnlyFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	before, err := stampOf(file)
	if err != nil {
		return err
	}
	// A line that a crash tore must not swallow this one.
	last := []byte{'\n'}
	if before.Size > 0 {
		if _, err := file.ReadAt(last, before.Size-1); err != nil {
			return err
		}
	}
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	written, err := file.Write(append(line, '\n'))
	if err != nil {
		return err
	}
	j.renewSeal(file, before, written)
	return file.Sync()
}
