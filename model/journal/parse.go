package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"pooldeck/model"
)

// FormatVersion changes only when a field changes its meaning or goes.
const FormatVersion = 1

// Parse reads a journal. A line that cannot be read loses only itself.
func Parse(file io.Reader) ([]Entry, error) {
	var writes []Entry
	position := map[string]int{}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		var write Entry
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

func link(writes []Entry, position map[string]int) []Entry {
	for i := range writes {
		writes[i].UndoneBy, writes[i].Pools = "", nil
	}
	// Newest first, so that an undo that was itself undone does not count.
	for i := range slices.Backward(writes) {
		if target, ok := position[writes[i].Undoes]; ok && target < i && writes[i].Result.OK() && writes[i].UndoneBy == "" {
			writes[target].UndoneBy = writes[i].ID
		}
	}
	inBatch := func(write Entry) (int, bool) {
		i, ok := position[write.Batch]
		return i, ok && writes[i].Kind == model.BatchKind && write.Kind != model.BatchKind
	}
	for _, write := range writes {
		if i, ok := inBatch(write); ok {
			writes[i].Pools = append(writes[i].Pools, write)
		}
	}
	var top []Entry
	for _, write := range writes {
		if _, ok := inBatch(write); !ok {
			top = append(top, write)
		}
	}
	return top
}

// Find returns the entry with an ID, in a batch or not.
func Find(writes []Entry, id string) (Entry, bool) {
	for _, write := range writes {
		if write.ID == id {
			return write, true
		}
		if member, ok := Find(write.Pools, id); ok {
			return member, true
		}
	}
	return Entry{}, false
}
