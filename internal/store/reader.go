package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"pooldeck/model/journal"
)

// usualEntry is more than most entries' lines take.
const usualEntry = 8 << 10

// reader answers one query from the journal as it stood when the query began. It remembers its first failure.
type reader struct {
	journal *Journal
	file    *os.File
	catalog *catalog
	err     error

	sections map[int][]posting
	// window holds the journal from windowStart to the end of a line.
	window      []byte
	windowStart int64
	// holders remembers what undoneBy found, since a chain of undos would be followed from each of its links.
	holders map[string]string
	// lastParent is what parentOf last read: a batch's members follow one another.
	lastParent located
}

func newReader(j *Journal, file *os.File) *reader {
	return &reader{journal: j, file: file, sections: map[int][]posting{}, holders: map[string]string{}}
}

// read runs a query, unless there is no journal yet.
func (j *Journal) read(query func(*reader)) error {
	file, err := os.Open(j.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read the journal: %w", err)
	}
	defer func() { _ = file.Close() }()
	r := newReader(j, file)
	r.catalog, r.err = j.catalogOf(file)
	if r.err == nil {
		query(r)
	}
	if r.err != nil {
		return fmt.Errorf("cannot read %s: %w", j.Path(), r.err)
	}
	return nil
}

func (r *reader) section(n int) []posting {
	postings, wasRead := r.sections[n]
	if wasRead || r.err != nil {
		return postings
	}
	postings, err := r.catalog.index.section(n)
	if err != nil {
		postings, r.err = r.sectionAfterRebuild(n)
	}
	r.sections[n] = postings
	return postings
}

func (r *reader) sectionAfterRebuild(n int) ([]posting, error) {
	rebuilt, err := r.journal.rebuild(r.file, r.catalog)
	if err != nil {
		return nil, err
	}
	r.catalog = rebuilt
	clear(r.sections)
	return rebuilt.index.section(n)
}

// lookup lists the lines that may have a term, in the order of the file.
func (r *reader) lookup(wanted term) []posting {
	indexed := withTerm(r.section(wanted.bucket()), wanted)
	return append(indexed, withTerm(r.catalog.tail, wanted)...)
}

// line is the one that starts at an offset. It is good only until the next call.
func (r *reader) line(offset int64) string {
	end := r.windowStart + int64(len(r.window))
	// A query that goes from line to line, in either direction, gets a block at a time.
	switch {
	case r.isInWindow(offset) || len(r.window) == 0:
	case offset >= end && offset < end+usualEntry:
		r.moveWindow(offset, blockSize)
	case offset < r.windowStart && offset > r.windowStart-usualEntry:
		r.moveWindow(max(offset-blockSize, 0), blockSize+usualEntry)
	}
	if !r.isInWindow(offset) {
		r.moveWindow(offset, usualEntry)
	}
	if !r.isInWindow(offset) {
		return ""
	}
	line, _, _ := bytes.Cut(r.window[offset-r.windowStart:], []byte{'\n'})
	return borrowed(line)
}

func (r *reader) isInWindow(offset int64) bool {
	return offset >= r.windowStart && offset < r.windowStart+int64(len(r.window))
}

func (r *reader) moveWindow(start, size int64) {
	var err error
	r.windowStart = start
	r.window, err = readLines(r.file, start, r.catalog.stamp.Size, r.window, size)
	r.err = cmp.Or(r.err, err)
}

// located is an entry, and the offset of its first line, which gives it its place in the journal.
type located struct {
	journal.Entry
	first int64
}

// latest reads an entry's last line.
func (r *reader) latest(id string) (located, bool) {
	lines := r.lookup(byID.term(id))
	for _, p := range slices.Backward(lines) {
		entry, err := journal.ParseLine(strings.Clone(r.line(p.offset)))
		if err == nil && entry.ID == id {
			return located{entry, lines[0].offset}, true
		}
	}
	return located{}, false
}

// having yields the entries that have any of some terms, newest first.
func (r *reader) having(terms ...term) func(yield func(located) bool) {
	return func(yield func(located) bool) {
		offsets := r.offsetsOf(terms)
		var seen map[string]bool
		for _, offset := range slices.Backward(offsets) {
			entry, found := r.latest(r.idAt(offset))
			_, firstIsListed := slices.BinarySearch(offsets, entry.first)
			comesLater := firstIsListed && entry.first != offset
			matches := slices.ContainsFunc(terms, func(wanted term) bool { return hasTerm(&entry.Entry, wanted) })
			if !found || comesLater || !matches || seen[entry.ID] {
				continue
			}
			if !firstIsListed {
				seen = withKey(seen, entry.ID)
			}
			if !yield(entry) {
				return
			}
		}
	}
}

func withKey(set map[string]bool, key string) map[string]bool {
	if set == nil {
		set = map[string]bool{}
	}
	set[key] = true
	return set
}

func (r *reader) offsetsOf(terms []term) []int64 {
	var offsets []int64
	for _, wanted := range terms {
		for _, p := range r.lookup(wanted) {
			offsets = append(offsets, p.offset)
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

func (r *reader) idAt(offset int64) string { return strings.Clone(journal.IDOf(r.line(offset))) }
