package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/words"
	"pooldeck/ui/layout"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Marked is the picker for several pools. Below its choices it shows how far each is behind.
type Marked struct {
	*picker.Picker
	ctx    context.Context
	id     screen.ID
	lister VersionLister
	// pools are in the order of their marks, and byLag has those furthest behind first.
	pools, byLag []*model.Pool
	table        layout.Box
}

// NewMarked offers each pool its own control plane's version.
// Pools that share a cluster are also offered its other versions, once those have been read.
func NewMarked(ctx context.Context, lister VersionLister, pools []*model.Pool) *Marked {
	m := &Marked{ctx: ctx, id: screen.NewID(), lister: lister, pools: pools, byLag: slices.Clone(pools)}
	slices.SortStableFunc(m.byLag, func(a, b *model.Pool) int { return cmp.Compare(lagOf(b), lagOf(a)) })
	m.Picker = picker.New(m.title(), m.items(nil))
	return m
}

// lagOf orders pools: by minor versions, and then those that lack only a patch.
func lagOf(pool *model.Pool) int {
	behind, _ := model.MinorsBehind(pool.Version(), pool.Parent.Version)
	if plan.IsBehindCluster(pool) {
		return behind + 1
	}
	return 0
}

func (m *Marked) title() string { return "Upgrade " + words.Plural(len(m.pools), "marked pool") }

func (m *Marked) items(versions []string) []picker.Item {
	item := func(version, note string) picker.Item {
		intent := plan.BatchIntent{Pools: m.pools, Change: changeTo(version)}
		return picker.Item{Name: version, Note: note, Request: screen.ConfirmMsg{Title: m.title(), Intent: intent}}
	}
	items := []picker.Item{item(plan.ClusterVersion, "each to the newest offered up to its control plane's")}
	for _, version := range versions {
		items = append(items, item(version, ""))
	}
	return items
}

// DialogWidth leaves room for a pool and two versions.
func (*Marked) DialogWidth(available int) int { return min(available, 92) }

// Update adds the versions of a shared cluster, and leaves the choosing to the picker.
func (m *Marked) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case screen.OpenedMsg:
		if len(model.ByCluster(m.pools)) == 1 {
			return screen.Run(list(m.ctx, m.id, m.lister, m.pools[0]))
		}
	case listedMsg:
		if msg.id == m.id {
			m.Set(m.items(msg.versions), msg.status())
		}
	case screen.LayoutMsg:
		reply := m.Picker.Update(msg)
		area := msg.Area.Without(m.Picker.View())
		m.table = area.Panel(area.Lines(m.lagLines(area.Width, area.Height-1)...)).AtMost(area.Height)
		return reply
	}
	return m.Picker.Update(msg)
}

// View draws the choices and the pools.
func (m *Marked) View() layout.Box { return layout.Stack(m.Picker.View(), m.table) }

func (m *Marked) lagLines(width, height int) []text.Line {
	const versionWidth, lagWidth = 20, 11
	nameWidth := max(width-2*versionWidth-lagWidth, 1)
	row := func(name, runs, controlPlane, lag text.Line) text.Line {
		return name.Clip(nameWidth-1).Fit(nameWidth).Join(runs.Fit(versionWidth), controlPlane.Fit(versionWidth), lag)
	}
	title := func(word string) text.Line { return text.Of(text.Dim, word) }
	lines := []text.Line{row(title("POOL"), title("RUNS"), title("CONTROL PLANE"), title("BEHIND"))}
	for i, pool := range m.byLag {
		left := len(m.byLag) - i
		if len(lines) >= height-1 && left > 1 {
			return append(lines, text.Of(text.Dim, fmt.Sprintf("and %d more", left)))
		}
		runs := text.Of(text.Plain, cmp.Or(pool.Version(), "?"))
		controlPlane := text.Of(text.Accent, cmp.Or(pool.Parent.Version, "?"))
		lines = append(lines, row(text.Of(text.Strong, pool.Short()), runs, controlPlane, lagLine(pool)))
	}
	return lines
}

func lagLine(pool *model.Pool) text.Line {
	const widestBar = 3
	behind, known := model.MinorsBehind(pool.Version(), pool.Parent.Version)
	role := text.Warn
	if behind >= pool.Schema.VersionSkew {
		role = text.Bad
	}
	switch {
	case !known:
		return text.Of(text.Warn, "unknown")
	case behind > 0:
		return text.Of(role, strings.Repeat("▇", min(behind, widestBar))).Fit(widestBar).Add(role, fmt.Sprintf(" %d minor", behind))
	case plan.IsBehindCluster(pool):
		return text.Of(text.Plain, "a patch")
	}
	return text.Of(text.Good, "up to date")
}
