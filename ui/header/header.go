// Package header draws the top of every frame: the fleet's figures, and banners for what is wrong.
package header

import (
	"fmt"
	"time"

	"pooldeck/model"
	"pooldeck/model/policy"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Summary is the header's figures, worked out once for each snapshot.
type Summary struct {
	// Troubled is set while a source fails or a pool is stale.
	Troubled bool

	nodes, uncounted                       int
	changing, errors, degraded, unfinished int
	// unready counts the RUNNING pools that lack nodes.
	unready int
	// misspelt describes the policies that protect less than they seem to.
	misspelt []string
}

// After is the summary of a fleet in which some readings of pools have given way to others.
// It may look at every pool, so it is for a command to call.
func (s Summary) After(fleet *model.Fleet, gone, come []*model.Pool, policies []policy.Policy) Summary {
	s.Troubled = len(fleet.Stale) > 0 || len(fleet.Troubles()) > 0
	s.misspelt = nil
	if !fleet.Loading() {
		s.misspelt = policy.Misspelt(policies, fleet)
	}
	for _, pool := range gone {
		s.count(pool, -1)
	}
	for _, pool := range come {
		s.count(pool, 1)
	}
	return s
}

// count adds a pool to the figures, or for a sign of -1 takes it out.
func (s *Summary) count(pool *model.Pool, sign int) {
	s.nodes += sign * pool.Nodes.N
	if !pool.Nodes.Known {
		s.uncounted += sign
	}
	switch {
	case pool.State == model.Error:
		s.errors += sign
	case pool.State == model.Degraded:
		s.degraded += sign
	case pool.Phase() == model.Running && pool.Failed.N+pool.MissingNodes() > 0:
		s.unready += sign
	case pool.Unfinished != nil:
		s.unfinished += sign
	case pool.Changing():
		s.changing += sign
	}
}

// Header is all that the top of the frame is drawn from.
type Header struct {
	Shared  screen.Shared
	Summary Summary
	// Mode labels a fleet that is not live, or cannot be changed.
	Mode string
	// Offline is set for a fleet from files, which has no age.
	Offline bool
}

// Line is the frame's first.
func (h Header) Line(width int) text.Line {
	const gap = 2
	fleet := h.Shared.Fleet()
	line := text.Of(text.Badge, " pooldeck ")
	if h.Mode != "" {
		line = line.Add(text.Alarm, " "+h.Mode+" ")
	}
	if len(fleet.Pools) == 0 && fleet.Loading() {
		return line.Add(text.Dim, " loading")
	}
	line = line.Add(text.Strong, fmt.Sprintf(" %d pools", len(fleet.Pools)))
	if len(fleet.Hidden) > 0 {
		line = line.Add(text.Warn, fmt.Sprintf(" +%d hidden", len(fleet.Hidden)))
	}
	nodes := fmt.Sprintf("  %d nodes", h.Summary.nodes)
	if h.Summary.uncounted > 0 {
		nodes = fmt.Sprintf("  %d+ nodes", h.Summary.nodes)
	}
	line = line.Add(text.Plain, nodes)

	freshness := h.freshness(true)
	counts := h.Summary.counts(true)
	fits := func() bool { return line.Width()+counts.Width()+gap+freshness.Width() <= width }
	if !fits() {
		counts = h.Summary.counts(false)
	}
	if !fits() {
		freshness = h.freshness(false)
	}
	return line.Join(counts).Spread(freshness, width)
}

// counts are of the pools that are not simply running.
func (s Summary) counts(withWords bool) text.Line {
	if !withWords { // there is no room to tell them apart
		s.degraded += s.unready
		s.unready = 0
	}
	counts := []struct {
		pools       int
		role        text.Role
		glyph, word string
	}{
		{s.changing, text.Busy, "◐", "changing"},
		{s.errors, text.Bad, "✖", "error"},
		{s.degraded, text.Warn, "▲", "degraded"},
		{s.unready, text.Warn, "▲", "unready"},
		{s.unfinished, text.Warn, "◌", "unfinished"},
	}
	var line text.Line
	for _, count := range counts {
		if count.pools == 0 {
			continue
		}
		line = line.Add(count.role, fmt.Sprintf("  %s %d", count.glyph, count.pools))
		if withWords {
			line = line.Add(count.role, " "+count.word)
		}
	}
	return line
}

// freshness counts the sources that answer, and gives the age of the oldest answer.
func (h Header) freshness(withNoun bool) text.Line {
	// The idle clock ticks every ten seconds, so the age claims no more than that.
	const precision = 10 * time.Second
	var answering, inUse int
	var age time.Duration
	for _, source := range h.Shared.Fleet().Sources {
		if source.NotInUse {
			continue
		}
		inUse++
		if source.Problem == "" && !source.Loading() {
			answering++
			age = max(age, h.Shared.Now().Sub(source.Loaded))
		}
	}
	line := fmt.Sprintf("%d/%d", answering, inUse)
	if withNoun {
		line += " sources"
	}
	if answering > 0 && !h.Offline {
		line += ", <" + words.Age(age.Truncate(precision)+precision) + " old"
	}
	if h.Summary.Troubled {
		return text.Of(text.Warn, line+" ")
	}
	return text.Of(text.Dim, line+" ")
}
