// Package store keeps the state folder: the journal, which gets every write before it is sent,
// and the marks of running writes and abandoned pools.
package store

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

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
}

// At does no I/O.
func At(folder string) *Journal { return &Journal{folder} }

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

func (j *Journal) appendLine(line []byte) (err error) {
	if err := os.MkdirAll(j.folder, ownerOnlyFolder); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(j.folder, "journal.lock"), flock.SetPermissions(ownerOnlyFile))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	file, err := os.OpenFile(j.Path(), os.O_RDWR|os.O_CREATE|os.O_APPEND, ownerOnlyFile)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	// A line that a crash tore must not swallow this one.
	last := []byte{'\n'}
	if info.Size() > 0 {
		if _, err := file.ReadAt(last, info.Size()-1); err != nil {
			return err
		}
	}
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	if _, err := file.Write(append(line, '\n')); err != nil {
		return err
	}
	return file.Sync()
}

// Read returns the entries, oldest first, with the writes of a batch inside it.
func (j *Journal) Read() ([]journal.Entry, error) {
	file, err := os.Open(j.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	defer func() { _ = file.Close() }()
	entries, err := journal.Parse(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", j.Path(), err)
	}
	return entries, nil
}
