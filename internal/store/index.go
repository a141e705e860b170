package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"sort"
)

// An index is a header, a directory of sections, and the sections. Each bucket is a section that holds sorted
// postings, so a lookup reads one bucket. The last section holds each block's offset and latest time.
// Every part has a checksum, and a file is never changed, only replaced.
const (
	indexVersion = 3
	bucketBits   = 12
	buckets      = 1 << bucketBits
	timesSection = buckets
	postingSize  = 16
)

var errDamagedIndex = errors.New("the index is damaged")

type indexHeader struct {
	Version uint32
	Covers  prefix
	// Ends counts the postings up to the end of each section.
	Ends      [buckets + 1]uint32
	Checksums [buckets + 1]uint32
}

var headerSize = binary.Size(indexHeader{}) + crc32.Size

// index finds the lines in a prefix of the journal.
type index struct {
	indexHeader
	file io.ReaderAt
}

func (t term) bucket() int { return int(t >> (64 - bucketBits)) }

func byTermAndOffset(a, b posting) int {
	if a.term != b.term {
		return cmp.Compare(a.term, b.term)
	}
	return cmp.Compare(a.offset, b.offset)
}

// withTerm is the part of some sorted postings that has a term.
func withTerm(sorted []posting, wanted term) []posting {
	from := sort.Search(len(sorted), func(i int) bool { return sorted[i].term >= wanted })
	to := from
	for to < len(sorted) && sorted[to].term == wanted {
		to++
	}
	return sorted[from:to:to]
}

func openIndex(file io.ReaderAt) (*index, error) {
	encoded := make([]byte, headerSize)
	_, err := file.ReadAt(encoded, 0)
	if err != nil {
		return nil, errDamagedIndex
	}
	opened := &index{file: file}
	length, _ := binary.Decode(encoded, binary.LittleEndian, &opened.indexHeader) // it has the header's size
	isWhole := crc32.Checksum(encoded[:length], castagnoli) == binary.LittleEndian.Uint32(encoded[length:])
	if !isWhole || opened.Version != indexVersion {
		return nil, errDamagedIndex
	}
	return opened, nil
}

func (x *index) section(n int) ([]posting, error) {
	var start uint32
	if n > 0 {
		start = x.Ends[n-1]
	}
	if start == x.Ends[n] {
		return nil, nil
	}
	postings := make([]posting, x.Ends[n]-start)
	encoded := make([]byte, len(postings)*postingSize)
	_, err := x.file.ReadAt(encoded, int64(headerSize)+int64(start)*postingSize)
	if err != nil || crc32.Checksum(encoded, castagnoli) != x.Checksums[n] {
		return nil, errDamagedIndex
	}
	for i := range postings {
		postings[i].term = term(binary.LittleEndian.Uint64(encoded[i*postingSize:]))
		postings[i].offset = int64(binary.LittleEndian.Uint64(encoded[i*postingSize+8:]))
	}
	return postings, nil
}

// timePosting stores a block's latest time in the place of a term.
func (b *block) timePosting() posting { return posting{term(b.latest), b.offset} }

// extend returns a new index, and its bytes, that also holds the blocks that follow this one's prefix.
func (x *index) extend(blocks []*block, covers prefix) (*index, []byte, error) {
	added := intoSections(blocks)
	count := int(x.Ends[timesSection])
	for _, section := range added {
		count += len(section)
	}
	extended := &index{indexHeader: indexHeader{Version: indexVersion, Covers: covers}}
	encoded := make([]byte, headerSize, headerSize+count*postingSize)
	for n, section := range added {
		earlier, err := x.section(n)
		if err != nil {
			return nil, nil, err
		}
		if len(earlier) > 0 {
			section = append(earlier, section...)
		}
		if n != timesSection {
			slices.SortFunc(section, byTermAndOffset)
		}
		start := len(encoded)
		for _, p := range section {
			encoded = binary.LittleEndian.AppendUint64(encoded, uint64(p.term))
			encoded = binary.LittleEndian.AppendUint64(encoded, uint64(p.offset))
		}
		extended.Ends[n] = uint32((len(encoded) - headerSize) / postingSize)
		extended.Checksums[n] = crc32.Checksum(encoded[start:], castagnoli)
	}
	length, _ := binary.Encode(encoded, binary.LittleEndian, &extended.indexHeader) // room was left for it
	binary.LittleEndian.PutUint32(encoded[length:], crc32.Checksum(encoded[:length], castagnoli))
	extended.file = bytes.NewReader(encoded)
	return extended, encoded, nil
}

func intoSections(blocks []*block) [][]posting {
	sizes := make([]int, buckets)
	for _, b := range blocks {
		for _, p := range b.postings {
			sizes[p.term.bucket()]++
		}
	}
	sections := make([][]posting, buckets+1)
	for n, size := range sizes {
		sections[n] = make([]posting, 0, size)
	}
	for _, b := range blocks {
		// Backward is the order of the file, which leaves less to sort where one term fills a bucket.
		for _, p := range slices.Backward(b.postings) {
			sections[p.term.bucket()] = append(sections[p.term.bucket()], p)
		}
		sections[timesSection] = append(sections[timesSection], b.timePosting())
	}
	return sections
}
