package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

func heading(title string) []text.Line { return []text.Line{nil, text.Of(text.Heading, title)} }

// fact is a name and its value, which wraps under itself.
func fact(name string, nameWidth int, role text.Role, value string, width int) []text.Line {
	if text.Width(name) >= nameWidth {
		return append(text.Wrap(nil, text.Dim, name, width), text.Wrap(text.Space(nameWidth), role, value, width)...)
	}
	return text.Wrap(text.Of(text.Dim, name).Fit(nameWidth), role, value, width)
}

// overviewLines keeps what every pool has in the same place, and what varies in length below it.
func (p *Pane) overviewLines(width int) []text.Line {
	const nameWidth = 12
	pool, now := p.pool, p.session.Now
	state := widget.State(pool)
	if word := pool.ProviderState; word != "" && word != string(pool.Phase()) {
		state = state.Add(text.Dim, "  "+pool.Schema.Title+" says "+word)
	}
	lines := []text.Line{state}
	if stale, ok := p.session.Fleet.Stale[pool.Key]; ok {
		lines = append(lines, text.Wrap(text.Of(text.Warn, "▲ "), text.Warn, "Stale: read "+words.Age(now.Sub(stale.Read))+" ago. "+stale.Cause, width)...)
	}
	for _, message := range pool.Messages {
		_, role := widget.Look(pool.State)
		lines = append(lines, text.Wrap(text.Space(2), role, message, width)...)
	}
	lines = append(lines, p.rolloutLines(width)...)
	if reason := p.session.Backend.Locked(pool); reason != "" {
		lines = append(lines, text.Wrap(text.Space(2), text.Dim, "Read-only: "+reason+".", width)...)
	}
	lines = append(lines, nil)
	for _, entry := range summary(pool) {
		lines = append(lines, fact(entry.Key, nameWidth, text.Plain, entry.Text, width)...)
	}
	lines = append(lines, heading("Allocatable per node")...)
	lines = append(lines, widget.Allocatable(pool.Allocation(), width, false)...)
	if !p.Glance {
		return slices.Concat(lines, detailLines(pool, width), settingLines(pool, width))
	}
	for _, key := range []string{settings.KeyLabels, settings.KeyTaints} {
		var pairs []string
		for _, entry := range pool.Settings.Under(key + ".") {
			pairs = append(pairs, entry.Key[len(key)+1:]+"="+entry.Text)
		}
		lines = append(lines, nil, text.Of(text.Dim, key).Fit(nameWidth).Add(text.Plain, cmp.Or(strings.Join(pairs, ", "), "none")))
	}
	return lines
}

func summary(pool *model.Pool) []settings.Entry {
	nodes := pool.Nodes.String() + " ready of " + pool.Size().String()
	if pool.Failed.N > 0 {
		nodes += fmt.Sprintf(", %d failed", pool.Failed.N)
	}
	if pool.Autoscaled() {
		nodes += ", autoscaled " + pool.Settings.Count(settings.KeyMin).String() + "-" + pool.Settings.Count(settings.KeyMax).String()
	}
	version := cmp.Or(pool.Version(), "unknown")
	if cluster := pool.Parent.Version; cluster != "" && cluster != version {
		version += ", cluster " + strings.SplitN(cluster, "-", 2)[0]
	}
	machine := []string{pool.Settings.Get(settings.KeyMachineType).Text}
	if pool.Machine.CPUMillis > 0 {
		machine = append(machine, words.Millis(pool.Machine.CPUMillis)+" CPU "+words.Bytes(pool.Machine.MemoryBytes))
	}
	return []settings.Entry{{Key: "Nodes", Text: nodes}, {Key: "Version", Text: version},
		{Key: "Machine", Text: cmp.Or(strings.Trim(strings.Join(machine, ", "), ", "), "unknown")}, {Key: "In", Text: pool.Scope + "/" + pool.Location}}
}

func (p *Pane) rolloutLines(width int) (lines []text.Line) {
	now := p.session.Now
	if _, active := p.session.Fleet.Active[p.pool.Key]; !active && p.pool.Unfinished != nil {
		advice := ". " + p.session.Keys.Key(keymap.Steer) + " resumes it."
		return text.Wrap(text.Of(text.Warn, "▲ "), text.Warn, describe.Unfinished(*p.pool.Unfinished)+advice, width)
	}
	i := slices.IndexFunc(p.session.Fleet.Operations, func(o model.Operation) bool { return o.Concerns(p.pool) || o.Blocks(p.pool) })
	if i < 0 {
		return nil
	}
	operation := p.session.Fleet.Operations[i]
	if active, ok := p.session.Fleet.Active[p.pool.Key]; ok {
		operation = active
	}
	role := text.Busy
	switch {
	case operation.Status == model.Succeeded:
		return nil
	case operation.Status == model.Failed:
		role = text.Bad
	case operation.Status != model.InProgress || operation.Stalled(now):
		role = text.Warn
	}
	summary := describe.Progress(operation, now)
	if operation.Place.Pool == "" {
		summary = "the cluster is busy: " + summary
	}
	lines = text.Wrap(text.Space(2), role, summary, width)
	if operation.Total > 0 && operation.InFlight() {
		lines = append(lines, text.Space(2).Join(widget.Progress(operation, min(width-2, 40))))
	}
	return slices.Concat(lines, text.Wrap(text.Space(2), text.Dim, widget.Timing(operation, now), width), text.Wrap(text.Space(2), text.Dim, operation.ID, width))
}

// settingLines lists what is set and has no tab of its own.
func settingLines(pool *model.Pool, width int) (lines []text.Line) {
	nameWidth := min(width/2, 33)
	shownAbove := []string{settings.KeySize, settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax, settings.KeyVersion, settings.KeyMachineType}
	for _, group := range []string{settings.GroupManagement, settings.GroupMachine, settings.GroupSize, settings.GroupNetwork} {
		title := heading(group)
		for i := range pool.Schema.Settings {
			row := &pool.Schema.Settings[i]
			if row.Group != group || slices.Contains(shownAbove, row.Key) {
				continue
			}
			if value := pool.Settings.Get(row.Key); value.Set {
				lines, title = append(append(lines, title...), fact(row.Key, nameWidth, text.Plain, row.Kind.Show(value.Text), width)...), nil
			}
		}
	}
	return lines
}

// detailLines is the provider's bookkeeping.
func detailLines(pool *model.Pool, width int) []text.Line {
	const nameWidth = 15
	lines := append(heading("Details"), fact("address", nameWidth, text.Plain, pool.String(), width)...)
	if tool := pool.Parent.ManagedBy; tool != "" {
		lines = append(lines, fact("cluster by", nameWidth, text.Plain, tool, width)...)
	}
	for _, detail := range pool.Details() {
		lines = append(lines, fact(detail.Key, nameWidth, text.Plain, detail.Text, width)...)
	}
	return lines
}

func labelLines(pool *model.Pool, width int) (lines []text.Line) {
	for i := range pool.Schema.Settings {
		row := &pool.Schema.Settings[i]
		if row.Group != settings.GroupLabels {
			continue
		}
		lines = append(lines, heading(strings.ToUpper(row.Key[:1])+row.Key[1:])...)
		entries, nameWidth := row.Entries(pool.Settings), 0
		for _, entry := range entries {
			nameWidth = max(nameWidth, min(text.Width(row.SubKey(entry.Key))+2, width*3/5))
		}
		for _, entry := range entries {
			lines = append(lines, fact(row.SubKey(entry.Key), nameWidth, text.Plain, entry.Text, width)...)
		}
		if len(entries) == 0 {
			lines = append(lines, text.Of(text.Dim, "none"))
		}
	}
	return lines[min(1, len(lines)):]
}
