// Package journal records every write before it is sent. docs/editing.md describes the format,
// which every later release must read.
package journal

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"pooldeck/model"
)

// FormatVersion changes only when a field changes its meaning or goes.
const FormatVersion = 1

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
func (j *Journal) Append(write model.Write) error {
	write.FormatVersion, write.UndoneBy, write.Pools = FormatVersion, "", nil
	line, err := json.Marshal(write)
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
func (j *Journal) Read() ([]model.Write, error) {
	file, err := os.Open(j.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the journal: %w", err)
	}
	defer func() { _ = file.Close() }()
	writes, err := Parse(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", j.Path(), err)
	}
	return writes, nil
}

// Parse reads a journal. A line that cannot be read loses only itself.
func Parse(journal io.Reader) ([]model.Write, error) {
	var writes []model.Write
	position := map[string]int{}
	for lines := bufio.NewReader(journal); ; {
		line, err := lines.ReadBytes('\n')
		var write model.Write
		readable := json.Unmarshal(line, &write) == nil && write.ID != ""
		switch i, known := position[write.ID]; {
		case write.FormatVersion > FormatVersion:
			return nil, fmt.Errorf("it has an entry in format %d, and this pooldeck reads up to %d; upgrade pooldeck", write.FormatVersion, FormatVersion)
		case readable && known:
			writes[i] = write
		case readable:
			position[write.ID], writes = len(writes), append(writes, write)
		}
		if errors.Is(err, io.EOF) {
			return link(writes, position), nil
		} else if err != nil {
			return nil, err
		}
	}
}

func link(writes []model.Write, position map[string]int) []model.Write {
	for i := range writes {
		writes[i].UndoneBy, writes[i].Pools = "", nil
	}
	// Newest first, so that an undo that was itself undone does not count.
	for i := range slices.Backward(writes) {
		if target, ok := position[writes[i].Undoes]; ok && target < i && writes[i].Result.OK() && writes[i].UndoneBy == "" {
			writes[target].UndoneBy = writes[i].ID
		}
	}
	inBatch := func(write model.Write) (int, bool) {
		i, ok := position[write.Batch]
		return i, ok && writes[i].Kind == model.BatchEntry && write.Kind != model.BatchEntry
	}
	for _, write := range writes {
		if i, ok := inBatch(write); ok {
			writes[i].Pools = append(writes[i].Pools, write)
		}
	}
	var top []model.Write
	for _, write := range writes {
		if _, ok := inBatch(write); !ok {
			top = append(top, write)
		}
	}
	return top
}

// Find returns the entry with an ID, in a batch or not.
func Find(writes []model.Write, id string) (model.Write, bool) {
	for _, write := range writes {
		if write.ID == id {
			return write, true
		}
		if member, ok := Find(write.Pools, id); ok {
			return member, true
		}
	}
	return model.Write{}, false
}
