package poll

import (
	"maps"
	"slices"
	"time"

	"pooldeck/model"
	"pooldeck/model/describe"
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
	model.NewestFirst(operations)
	unfinishedBefore := maps.Clone(s.unfinished)
	finished := 0
	for _, operation := range operations {
		known := s.operations[operation.ID]
		if !operation.InFlight() {
			finished++
		}
		isTooOld := now.Sub(operation.Ended) > keepFinished || finished > mostFinished
		switch {
		case known == nil && !operation.InFlight() && isTooOld:
		case known != nil && known.InFlight() && operation.InFlight():
			// It is already being followed, which gives more detail than a listing.
		default:
			changed = s.putOperation(operation, began, now) || changed
		}
	}
	s.operationsSeen = s.operationsSeen || whole
	s.putUnfinished(operations, unfinishedBefore, whole, began)
	sameOperation := func(a, b *model.Operation) bool { return a.ID == b.ID && a.Status == b.Status }
	changed = changed || !maps.EqualFunc(unfinishedBefore, s.unfinished, sameOperation)
	return s.forgetOld(now) || changed
}

// putUnfinished takes the unfinished rollouts from a listing, except on pools that have had news since it began.
func (s *source) putUnfinished(
	operations []model.Operation, before map[model.Place]*model.Operation, whole bool, began uint64,
) {
	s.unfinished = maps.Clone(before)
	if whole {
		clear(s.unfinished)
	}
	listed := model.UnfinishedIn(operations)
	for _, operation := range operations {
		s.setUnfinished(operation.Place, listed[operation.Place])
	}
	for _, known := range s.operations {
		if known.began > began {
			s.setUnfinished(known.Place, before[known.Place])
		}
	}
}

func (s *source) setUnfinished(place model.Place, operation *model.Operation) {
	if operation == nil || place.Pool == "" {
		delete(s.unfinished, place)
		return
	}
	// Following an operation gives counts that a listing may lack.
	if known := s.operations[operation.ID]; known != nil && known.Status == operation.Status {
		operation = new(known.Operation)
	}
	s.unfinished[place] = operation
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
	known.Operation = operation.After(earlier, now)
	known.began = began
	s.operations[operation.ID] = known
	if operation.Status == earlier.Status {
		return known.Operation != earlier
	}
	s.setUnfinished(operation.Place, model.UnfinishedAfter(s.unfinished[operation.Place], operation))
	// What had ended before the first listing is history.
	isNews := s.operationsSeen || earlier.ID != ""
	// One that began and ended between two polls has still changed its pool.
	if operation.Place.Pool != "" && !operation.InFlight() && isNews {
		s.due[operation.Place] = true
	}
	if entry := s.entries[operation.Place]; entry != nil && (operation.InFlight() || isNews) {
		entry.record(now, describe.Progress(operation, now)+" ("+operation.ID+")")
		entry.timeline.Events[len(entry.timeline.Events)-1].Operation = operation.ID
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
