package detail

import (
	"context"
	"maps"
	"slices"

	"pooldeck/model"
	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// runningKubelet is the configuration that one node's kubelet runs with.
type runningKubelet struct {
	node     string
	settings kubelet.Settings
}

func newRunningKubelet(ctx context.Context, reader Reader) *remote[runningKubelet] {
	return newRemote(ctx, func(ctx context.Context, pool *model.Pool) (runningKubelet, error) {
		node, running, err := reader.RunningKubelet(ctx, pool)
		return runningKubelet{node, running}, err
	})
}

// runningLines put the pool's settings beside a node's: those that differ first, and those that only the node has last.
func runningLines(running *remote[runningKubelet], page page) []text.Line {
	switch {
	case running.err != nil:
		return text.Wrap(text.Of(text.Bad, "✖ "), text.Warn, "No node's configuration can be read: "+running.err.Error(), page.width)
	case running.readAt.IsZero():
		return []text.Line{text.Of(text.Dim, "Asking a node…")}
	}
	nameWidth := min(page.width/2, 44)
	valueWidth := min((page.width-nameWidth)/2, 24)
	// What is too long for its column takes a line of its own.
	row := func(name string, ours text.Line, role text.Role, theirs string) []text.Line {
		if ours.Width() >= valueWidth {
			ourLines := fact(name, nameWidth, ours[0].Role, ours.String(), page.width)
			return append(ourLines, text.Wrap(text.Space(nameWidth+valueWidth), role, theirs, page.width)...)
		}
		var lines []text.Line
		if text.Width(name) >= nameWidth {
			lines = text.Wrap(nil, text.Dim, name, page.width)
			name = ""
		}
		start := text.Of(text.Dim, name).Fit(nameWidth).Join(ours.Fit(valueWidth))
		return append(lines, text.Wrap(start, role, theirs, page.width)...)
	}
	var different, same, nodeOnly []text.Line
	for _, name := range namesOf(page.pool, running.value.settings) {
		key := settings.KubeletPrefix + name
		tableRow := page.pool.Schema.Row(key)
		ours, _ := page.pool.Effective(key, tableRow)
		shown, role, _ := widget.Effective(page.pool, key, tableRow)
		ourCell := text.Of(role, shown)
		theirs, isStated := running.value.settings[name]
		switch {
		case !isStated:
			same = append(same, row(name, ourCell, text.Dim, "not stated")...)
		case !ours.Set:
			nodeOnly = append(nodeOnly, row(name, ourCell, text.Plain, theirs)...)
		case page.pool.Schema.Same(key, ours, settings.Is(theirs)):
			same = append(same, row(name, ourCell, text.Plain, theirs)...)
		default:
			different = append(different, row(name, ourCell, text.Warn, theirs+" ▲")...)
		}
	}
	head := text.Wrap(nil, text.Heading, "As "+running.value.node+" runs", page.width)
	titles := row("", text.Of(text.Dim, "pool"), text.Dim, "node")
	return slices.Concat(head, titles, different, same, nodeOnly)
}

// namesOf lists the kubelet fields that either the pool sets or the node states.
func namesOf(pool *model.Pool, running kubelet.Settings) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(running)), maps.Keys(pool.Node().Settings))
	slices.Sort(names)
	return slices.Compact(names)
}
