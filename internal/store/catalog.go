package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// longestTail is how much of the journal may lie beyond its index, for every command to scan.
const longestTail = 512 << 10

// catalog finds the lines of the journal as it stood at one moment. It is never changed.
type catalog struct {
	stamp stamp
	index *index
	// tail holds the sorted postings of the lines beyond the index, and tailTimes the times of their blocks.
	tail      []posting
	tailTimes []posting
}

func (j *Journal) indexPath() string { return filepath.Join(j.folder, "journal.index") }

// catalogOf is cheap while the journal stays as it is.
func (j *Journal) catalogOf(file *os.File) (*catalog, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	now, err := stampOf(file)
	if err != nil {
		return nil, err
	}
	if j.catalog != nil && j.catalog.stamp == now {
		return j.catalog, nil
	}
	loaded, err := j.loadCatalog(file, now, j.storedIndex(file, now))
	if errors.Is(err, errDamagedIndex) {
		loaded, err = j.loadCatalog(file, now, new(index))
	}
	j.catalog = loaded
	return loaded, err
}

// rebuild replaces a catalog whose index turned out to be damaged.
func (j *Journal) rebuild(file *os.File, damaged *catalog) (*catalog, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	var err error
	j.catalog, err = j.loadCatalog(file, damaged.stamp, new(index))
	return j.catalog, err
}

// storedIndex is empty unless the one in the folder fits the journal.
func (j *Journal) storedIndex(journal *os.File, now stamp) *index {
	if now.Size <= longestTail {
		return new(index)
	}
	// Queries may outlive the catalog's turn, so the collector closes this file once it has been accepted.
	file, err := os.Open(j.indexPath())
	if err != nil {
		return new(index)
	}
	stored, err := openIndex(file)
	if err == nil && j.readSeal() == (seal{now, stored.Covers}) {
		return stored
	}
	if err == nil && stored.Covers.Length <= now.Size && begins(journal, stored.Covers) {
		j.writeSeal(seal{now, stored.Covers})
		return stored
	}
	_ = file.Close()
	return new(index)
}

func (j *Journal) loadCatalog(file io.ReaderAt, now stamp, known *index) (*catalog, error) {
	if now.Size-known.Covers.Length > longestTail {
		var err error
		known, err = j.extendIndex(file, now, known)
		if err != nil {
			return nil, err
		}
	}
	blocks, _, err := scan(file, known.Covers, now.Size)
	if err != nil {
		return nil, err
	}
	loaded := &catalog{stamp: now, index: known}
	for _, b := range blocks {
		loaded.tail = append(loaded.tail, b.postings...)
		loaded.tailTimes = append(loaded.tailTimes, b.timePosting())
	}
	slices.SortFunc(loaded.tail, byTermAndOffset)
	return loaded, nil
}

// extendIndex stops before a last line that has no line break, since it may still be being written.
func (j *Journal) extendIndex(file io.ReaderAt, now stamp, known *index) (*index, error) {
	end, err := endOfLastLine(file, known.Covers.Length, now.Size)
	if err != nil {
		return nil, err
	}
	blocks, covers, err := scan(file, known.Covers, end)
	if err != nil {
		return nil, err
	}
	extended, encoded, err := known.extend(blocks, covers)
	if err != nil {
		return nil, err
	}
	// In a folder that cannot be written to, the index stays in memory.
	stored, err := replaceFile(j.indexPath(), encoded)
	if err == nil {
		extended.file = stored
		j.writeSeal(seal{now, covers})
	}
	return extended, nil
}

// replaceFile shows readers the old file or the new one, and returns the new one still open.
func replaceFile(path string, content []byte) (*os.File, error) {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return nil, err
	}
	_, err = file.Write(content)
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	return file, nil
}
