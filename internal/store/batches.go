package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"pooldeck/model/journal"
)

// The files by which other processes watch and steer a batch. None is a record, and all may be deleted while none runs.
const (
	batchesFolder = "batches"
	statusSuffix  = ".json"
	orderSuffix   = ".order"
	skipSuffix    = ".skip"
	lockSuffix    = ".lock"
	// endedKept is how many batches that no longer run keep their status.
	endedKept = 20
)

// ErrClaimed is the failure to claim what a live process has claimed.
var ErrClaimed = errors.New("another pooldeck has claimed it")

// batchFile is named by a hash, because a name may be any text.
func (j *Journal) batchFile(name, suffix string) string {
	sum := sha256.Sum256([]byte(name))
	return filepath.Join(j.folder, batchesFolder, hex.EncodeToString(sum[:12])+suffix)
}

// Claim takes a name, such as a batch's ID, for this process until release is called or the process dies.
func (j *Journal) Claim(name string) (release func(), err error) {
	// IsClaimed holds the lock for an instant, which must not pass for a rival.
	const patience, retryEvery = 300 * time.Millisecond, 10 * time.Millisecond
	err = os.MkdirAll(filepath.Join(j.folder, batchesFolder), ownerOnlyFolder)
	if err != nil {
		return nil, j.unwritable(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(j.batchFile(name, lockSuffix), flock.SetPermissions(ownerOnlyFile))
	_, err = lock.TryLockContext(ctx, retryEvery)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrClaimed
	case err != nil:
		return nil, j.unwritable(err)
	}
	return func() { _ = lock.Close() }, nil
}

// IsClaimed reports whether a live process has claimed a name.
func (j *Journal) IsClaimed(name string) bool {
	lock := flock.New(j.batchFile(name, lockSuffix), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	isFree, err := lock.TryRLock()
	return !isFree && !errors.Is(err, fs.ErrNotExist)
}

func publish(path string, content []byte) error {
	file, err := replaceFile(path, content)
	if err != nil {
		return err
	}
	return file.Close()
}

// PutStatus publishes how far a batch has come. The caller has claimed its ID.
func (j *Journal) PutStatus(status journal.Status) error {
	content, err := json.Marshal(status)
	if err != nil {
		return err
	}
	return publish(j.batchFile(status.ID, statusSuffix), content)
}

// Status reports false for a batch that has none.
func (j *Journal) Status(id string) (journal.Status, bool) {
	return j.statusAt(j.batchFile(id, statusSuffix))
}

func (j *Journal) statusAt(path string) (journal.Status, bool) {
	status, found := readStatus(path)
	if !found || !status.State.IsLive() || j.IsClaimed(status.ID) {
		return status, found
	}
	// It may have ended well between the two looks.
	status, found = readStatus(path)
	if status.State.IsLive() {
		status.State = journal.Interrupted
	}
	return status, found
}

func readStatus(path string) (journal.Status, bool) {
	var status journal.Status
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &status)
	}
	return status, err == nil && status.ID != ""
}

// Statuses lists the batches that run, and then the latest that have ended, each newest first.
func (j *Journal) Statuses() []journal.Status {
	folder := filepath.Join(j.folder, batchesFolder)
	files, _ := os.ReadDir(folder) // none, if it cannot be read
	var live, ended []journal.Status
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), statusSuffix) {
			continue
		}
		status, found := j.statusAt(filepath.Join(folder, file.Name()))
		switch {
		case found && status.State.IsLive():
			live = append(live, status)
		case found:
			ended = append(ended, status)
		}
	}
	newestFirst := func(a, b journal.Status) int { return b.Started.Compare(a.Started) }
	slices.SortFunc(live, newestFirst)
	slices.SortFunc(ended, newestFirst)
	return append(live, ended...)
}

// StatusesChanged is when a batch last published a status. It costs one look at the folder.
func (j *Journal) StatusesChanged() time.Time {
	info, err := os.Stat(filepath.Join(j.folder, batchesFolder))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// PruneStatuses drops those of all but the latest batches that have ended.
func (j *Journal) PruneStatuses() {
	ended := slices.DeleteFunc(j.Statuses(), func(status journal.Status) bool { return status.State.IsLive() })
	for _, status := range ended[min(len(ended), endedKept):] {
		_ = os.Remove(j.batchFile(status.ID, statusSuffix)) // one that stays is dropped next time
		j.ClearOrders(status.ID)
	}
}

// PutOrder leaves an order for a batch's process. It replaces the last one, except that skipping a soak stands apart.
func (j *Journal) PutOrder(id string, order journal.Order) error {
	suffix := orderSuffix
	if order == journal.SkipSoak {
		suffix = skipSuffix
	}
	return publish(j.batchFile(id, suffix), []byte(order))
}

// Order is the one that stands for a batch, or "".
func (j *Journal) Order(id string) journal.Order {
	order, _ := os.ReadFile(j.batchFile(id, orderSuffix)) // there may be none
	return journal.Order(order)
}

// HasSkip reports whether a batch has been told to skip its soak, and has not done so yet.
func (j *Journal) HasSkip(id string) bool {
	_, err := os.Stat(j.batchFile(id, skipSuffix))
	return err == nil
}

// TakeSkip reports whether a batch has been told to skip its soak, once for each time that it was.
func (j *Journal) TakeSkip(id string) bool { return os.Remove(j.batchFile(id, skipSuffix)) == nil }

// ClearOrders drops those that were meant for an earlier run of a batch.
func (j *Journal) ClearOrders(id string) {
	_ = os.Remove(j.batchFile(id, orderSuffix)) // there may be none
	j.TakeSkip(id)
}
