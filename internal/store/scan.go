package store

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"pooldeck/model/journal"
	"pooldeck/providers/parallel"
)

// blockSize is how much of the journal is read at a time.
const blockSize = 128 << 10

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// posting says that the line at an offset belongs to an entry that has a term.
type posting struct {
	term   term
	offset int64
}

// block is a run of lines.
type block struct {
	offset int64
	// latest is the greatest time of its entries, in seconds of Unix time.
	latest   int64
	postings []posting
	err      error
}

// prefix identifies the first bytes of a journal.
type prefix struct {
	Length   int64
	Checksum uint32
}

// scan reads the journal from the end of a prefix, and returns its blocks and the prefix that ends with them.
func scan(file io.ReaderAt, from prefix, to int64) ([]*block, prefix, error) {
	var blocks []*block
	var readErr error
	var reading sync.Mutex
	next := func(buffer []byte) (*block, []byte) {
		reading.Lock()
		defer reading.Unlock()
		if from.Length >= to || readErr != nil {
			return nil, nil
		}
		buffer, readErr = readLines(file, from.Length, to, buffer, blockSize)
		blocks = append(blocks, &block{offset: from.Length})
		from = prefix{from.Length + int64(len(buffer)), crc32.Update(from.Checksum, castagnoli, buffer)}
		return blocks[len(blocks)-1], buffer
	}
	var workers parallel.Group
	for range min(runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for b, buffer := next(nil); b != nil; b, buffer = next(buffer) {
				b.parse(borrowed(buffer))
			}
		})
	}
	workers.Wait()
	for _, b := range blocks {
		if readErr == nil {
			readErr = b.err
		}
	}
	return blocks, from, readErr
}

// borrowed views a buffer as text, for a caller that keeps none of it once the buffer is used again.
func borrowed(buffer []byte) string {
	return unsafe.String(unsafe.SliceData(buffer), len(buffer)) //nolint:gosec // saves copying the whole journal
}

// readLines reads about size bytes, up to the end of a line. Only the file's last line may lack its line break.
func readLines(file io.ReaderAt, from, to int64, buffer []byte, size int64) ([]byte, error) {
	for ; ; size *= 4 {
		length := min(size, to-from)
		buffer = slices.Grow(buffer[:0], int(length))[:length]
		_, err := file.ReadAt(buffer, from)
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it was cut short while it was being read; try again")
		}
		if err != nil {
			return nil, err
		}
		if from+length == to {
			return buffer, nil
		}
		if end := bytes.LastIndexByte(buffer, '\n'); end >= 0 {
			return buffer[:end+1], nil
		}
	}
}

// parse goes from the last line to the first, so that it need not decode a line that a later one replaces.
func (b *block) parse(text string) {
	b.latest = math.MinInt64
	wasDecoded := map[string]bool{}
	var terms []term
	add := func(f field, value string) {
		if value != "" {
			terms = append(terms, f.term(value))
		}
	}
	lines := slices.Collect(strings.Lines(text))
	ids := make([]string, len(lines))
	offsets := make([]int64, len(lines))
	first := make(map[string]int64, len(lines))
	offset := b.offset
	for i, line := range lines {
		ids[i] = journal.IDOf(line)
		offsets[i] = offset
		offset += int64(len(line))
		if _, isKnown := first[ids[i]]; !isKnown {
			first[ids[i]] = offsets[i]
		}
	}
	for i, line := range slices.Backward(lines) {
		id := ids[i]
		if wasDecoded[id] {
			continue
		}
		entry, err := journal.ParseLine(line)
		if err != nil && !errors.Is(err, journal.ErrUnreadable) {
			b.err = err
			return
		}
		if err != nil || entry.ID != id {
			continue
		}
		wasDecoded[id] = true
		b.latest = max(b.latest, entry.Time.Unix())
		terms = append(terms[:0], byID.term(id))
		termsOf(&entry, add)
		for _, found := range terms {
			b.postings = append(b.postings, posting{found, first[id]})
		}
		if offsets[i] != first[id] {
			b.postings = append(b.postings, posting{byID.term(id), offsets[i]})
		}
	}
}

// endOfLastLine is the offset after the last line break, and at least from.
func endOfLastLine(file io.ReaderAt, from, to int64) (int64, error) {
	buffer := make([]byte, 4096)
	for to > from {
		part := buffer[:min(int64(len(buffer)), to-from)]
		to -= int64(len(part))
		_, err := file.ReadAt(part, to)
		if err != nil {
			return 0, err
		}
		if end := bytes.LastIndexByte(part, '\n'); end >= 0 {
			return to + int64(end) + 1, nil
		}
	}
	return from, nil
}

// begins reports whether a file begins with a prefix.
func begins(file io.ReaderAt, with prefix) bool {
	sum := crc32.New(castagnoli)
	length, err := io.CopyBuffer(sum, io.NewSectionReader(file, 0, with.Length), make([]byte, blockSize))
	return err == nil && with == prefix{length, sum.Sum32()}
}
