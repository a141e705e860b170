package detail

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/settings"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

const summaryNameWidth = 12

type overviewTab struct{ reader Reader }

func (overviewTab) title() string { return "Overview" }

func (t overviewTab) lines(page page) []text.Line { return linesOf(t.sections(page)) }

// sections keep what every pool has in the same place, and what varies in length below it.
func (t overviewTab) sections(page page) []section {
	pool, width := page.pool, page.width
	lines := slices.Concat(stateLines(page), rolloutLines(page))
	if reason := t.reader.Locked(pool); reason != "" {
		lines = append(lines, text.Wrap(text.Space(2), text.Dim, "Read-only: "+reason+".", width)...)
	}
	lines = append(lines, nil)
	for _, entry := range summary(pool) {
		lines = append(lines, fact(entry.Key, summaryNameWidth, text.Plain, entry.Text, width)...)
	}
	lines = append(lines, requestedLines(page)...)
	lines = append(lines, heading("Allocatable per node")...)
	lines = append(lines, widget.Allocatable(pool.Allocation(), width, false)...)
	if page.brief {
		lines = append(lines, nil, mapInOneLine(pool, settings.KeyLabels), nil, mapInOneLine(pool, settings.KeyTaints))
		return []section{{group: settings.GroupSize, lines: lines}}
	}
	top := []section{{group: settings.GroupSize, lines: lines}, {lines: bookkeepingLines(pool, width)}}
	return append(top, settingSections(pool, width)...)
}

// requestedLines keep their height while the cluster is being read, so that what is below does not jump.
func requestedLines(page page) []text.Line {
	const barsHeight = 3
	lines := unknownUsageLines(page)
	if usage, _ := page.pool.Usage(); usage != nil {
		lines = widget.Requests(describe.Requests(usage), page.width)
		if len(lines) == 0 {
			lines = []text.Line{text.Of(text.Dim, "The pool has no node.")}
		}
	}
	padding := make([]text.Line, max(barsHeight-len(lines), 0))
	return slices.Concat(heading("Requested by pods"), lines, padding)
}

func summary(pool *model.Pool) []describe.Fact {
	nodes := pool.Ready().String() + " ready of " + pool.Size().String()
	if pool.Failed.N > 0 {
		nodes += fmt.Sprintf(", %d failed", pool.Failed.N)
	}
	if pool.Autoscaled() {
		nodes += fmt.Sprintf(", autoscaled %s-%s", pool.Settings.Count(settings.KeyMin), pool.Settings.Count(settings.KeyMax))
	}
	version := cmp.Or(pool.Version(), "unknown")
	if cluster := pool.Parent.Version; cluster != "" && cluster != version {
		release, _, _ := strings.Cut(cluster, "-")
		version += ", cluster " + release
	}
	var machine []string
	if name := pool.Settings.Get(settings.KeyMachineType).Text; name != "" {
		machine = append(machine, name)
	}
	if pool.Machine.CPUMillis > 0 {
		machine = append(machine, words.Millis(pool.Machine.CPUMillis)+" CPU "+words.Bytes(pool.Machine.MemoryBytes))
	}
	return []describe.Fact{
		{Key: "Nodes", Text: nodes},
		{Key: "Version", Text: version},
		{Key: "Machine", Text: cmp.Or(strings.Join(machine, ", "), "unknown")},
		{Key: "In", Text: pool.Scope + "/" + pool.Location},
	}
}

func mapInOneLine(pool *model.Pool, key string) text.Line {
	var pairs []string
	for _, entry := range pool.Settings.Under(key + ".") {
		pairs = append(pairs, strings.TrimPrefix(entry.Key, key+".")+"="+entry.Text)
	}
	return text.Of(text.Dim, key).Fit(summaryNameWidth).Add(text.Plain, cmp.Or(strings.Join(pairs, ", "), "none"))
}

// inSummary are the settings that the summary shows already.
var inSummary = []string{
	settings.KeySize, settings.KeyAutoscaling, settings.KeyMin, settings.KeyMax,
	settings.KeyVersion, settings.KeyMachineType,
}

// settingSections list what is set and has no tab of its own.
func settingSections(pool *model.Pool, width int) []section {
	nameWidth := min(width/2, 33)
	groups := []string{settings.GroupManagement, settings.GroupMachine, settings.GroupSize, settings.GroupNetwork}
	var sections []section
	for _, group := range groups {
		var facts []text.Line
		for i := range pool.Schema.Settings {
			row := &pool.Schema.Settings[i]
			value := pool.Settings.Get(row.Key)
			if row.Group == group && value.Set && !slices.Contains(inSummary, row.Key) {
				facts = append(facts, fact(row.Key, nameWidth, text.Plain, row.Kind.Show(value.Text), width)...)
			}
		}
		if len(facts) > 0 {
			sections = append(sections, section{group: group, lines: append(heading(group), facts...)})
		}
	}
	return sections
}

func bookkeepingLines(pool *model.Pool, width int) []text.Line {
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
