package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"syscall"
)

// stamp changes whenever a file is written to or replaced.
type stamp struct {
	Inode    uint64
	Size     int64
	Modified int64
}

func stampOf(file *os.File) (stamp, error) {
	info, err := file.Stat()
	if err != nil {
		return stamp{}, err
	}
	found := stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if system, ok := info.Sys().(*syscall.Stat_t); ok {
		found.Inode = system.Ino
	}
	return found, nil
}

// seal says that the journal with a stamp begins with the prefix that the index covers. Append keeps it true.
// After any other change it no longer fits, and the next reader compares the prefix itself.
type seal struct {
	Journal stamp
	Begins  prefix
}

func (j *Journal) sealPath() string { return filepath.Join(j.folder, "journal.seal") }

// readSeal returns one that fits no journal if there is none to read.
func (j *Journal) readSeal() seal {
	var found seal
	encoded, err := os.ReadFile(j.sealPath())
	if err != nil || json.Unmarshal(encoded, &found) != nil {
		return seal{}
	}
	return found
}

// writeSeal may fail: that only costs the next reader a comparison.
func (j *Journal) writeSeal(made seal) {
	encoded, _ := json.Marshal(made) // numbers always encode
	file, err := replaceFile(j.sealPath(), encoded)
	if err == nil {
		_ = file.Close()
	}
}

// renewSeal follows an append of some length to a journal that had the stamp before.
func (j *Journal) renewSeal(file *os.File, before stamp, appended int) {
	last := j.readSeal()
	after, err := stampOf(file)
	isOnlyChange := err == nil && last.Journal == before && after.Size == before.Size+int64(appended)
	if isOnlyChange {
		j.writeSeal(seal{after, last.Begins})
	}
}
