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
	var entries []Entry
	position := map[string]int{}
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		var entry Entry
		decodeErr := json.Unmarshal(line, &entry)
		readable := decodeErr == nil && entry.ID != ""
		switch i, known := position[entry.ID]; {
		case entry.FormatVersion > FormatVersion:
			return nil, fmt.Errorf("it has an entry in format %d, and this pooldeck reads up to %d; upgrade pooldeck",
				entry.FormatVersion, FormatVersion)
		case readable && known:
			entries[i] = entry
		case readable:
			position[entry.ID] = len(entries)
			entries = append(entries, entry)
		}
		if errors.Is(err, io.EOF) {
			markUndone(entries, position)
			return nestBatches(entries, position), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func markUndone(entries []Entry, position map[string]int) {
	for i := range entries {
		entries[i].UndoneBy = ""
	}
	// Newest first, so that an undo that was itself undone does not count.
	for i, undo := range slices.Backward(entries) {
		target, found := position[undo.Undoes]
		stillHolds := undo.Result.OK() && undo.UndoneBy == ""
		if found && target < i && stillHolds {
			entries[target].UndoneBy = undo.ID
		}
	}
}

// nestBatches moves the entries of each batch's pools inside the batch's own.
func nestBatches(entries []Entry, position map[string]int) []Entry {
	for i := range entries {
		entries[i].Pools = nil
	}
	inBatch := func(entry Entry) (int, bool) {
		i, ok := position[entry.Batch]
		return i, ok && entries[i].Kind == model.BatchKind && entry.Kind != model.BatchKind
	}
	for _, entry := range entries {
		if i, ok := inBatch(entry); ok {
			entries[i].Pools = append(entries[i].Pools, entry)
		}
	}
	var top []Entry
	for _, entry := range entries {
		if _, ok := inBatch(entry); !ok {
			top = append(top, entry)
		}
	}
	return top
}

// Find returns the entry with an ID, in a batch or not.
func Find(entries []Entry, id string) (Entry, bool) {
	for _, entry := range entries {
		if entry.ID == id {
			return entry, true
		}
		if member, ok := Find(entry.Pools, id); ok {
			return member, true
		}
	}
	return Entry{}, false
}
