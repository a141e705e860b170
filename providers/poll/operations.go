package poll

import (
	"slices"
	"time"

	"pooldeck/model"
)

const (
	// keepFinished is how long an operation stays in the picture after it ends.
	keepFinished = time.Hour
	mostFinished = 100
	// findingTime is how long a provider may deny an operation that it has just started.
	findingTime = time.Minute
)

type tracked struct {
	model.Operation
	began     uint64
	firstSeen time.Time
}

// putOperations stores a listing of operations, and reports whether it brought news.
func (s *source) putOperations(operations []model.Operation, whole bool, began uint64, now time.Time) (changed bool) {
	slices.SortFunc(operations, func(a, b model.Operation) int { return b.Started.Compare(a.Started) })
	finished := 0
	for _, operation := range operations {
		known := s.operations[operation.ID]
		if !operation.InFlight() {
			finished++
		}
		switch {
		case known == nil && !operation.InFlight() && (now.Sub(operation.Ended) > keepFinished || finished > mostFinished):
		case known != nil && known.InFlight() && operation.InFlight():
			// Following says more than a listing, and is under way.
		default:
			changed = s.putOperation(operation, began, now) || changed
		}
	}
	s.operationsSeen = s.operationsSeen || whole
	return s.forgetOld(now) || changed
}

func (s *source) forgetOld(now time.Time) (changed bool) {
	var finished []*tracked
	for _, operation := range s.operations {
		if !operation.InFlight() {
			finished = append(finished, operation)
		}
	}
	slices.SortFunc(finished, func(a, b *tracked) int { return b.Started.Compare(a.Started) })
	for i, operation := range finished {
		if i >= mostFinished || now.Sub(operation.Ended) > keepFinished {
			delete(s.operations, operation.ID)
			changed = true
		}
	}
	return changed
}

func (s *source) putOperation(operation model.Operation, began uint64, now time.Time) bool {
	known := s.operations[operation.ID]
	if known == nil {
		known = &tracked{firstSeen: now}
	} else if !known.InFlight() || known.began > began && operation.InFlight() {
		return false
	}
	if operation.Place.Pool == "" && known.Place.Pool != "" {
		operation.Place = known.Place
	}
	if !operation.InFlight() && operation.Ended.IsZero() {
		operation.Ended = now
	}
	earlier := known.Operation
	known.Operation, known.began = operation.After(earlier, now), began
	s.operations[operation.ID] = known
	if operation.Status == earlier.Status {
		return known.Operation != earlier
	}
	// One that began and ended between two polls has still changed its pool.
	if operation.Place.Pool != "" && !operation.InFlight() && (s.operationsSeen || earlier.ID != "") {
		s.due[operation.Place] = true
	}
	if entry := s.entries[operation.Place]; entry != nil && (operation.InFlight() || s.operationsSeen || earlier.ID != "") {
		entry.record(now, operation.Summary(now)+" ("+operation.ID+")")
	}
	return true
}

// lose forgets an operation that the provider no longer knows.
func (s *source) lose(id string, now time.Time) bool {
	known := s.operations[id]
	if known == nil || now.Sub(known.firstSeen) < findingTime {
		return false
	}
	delete(s.operations, id)
	return true
}
