package detail

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// extras are what is fetched only while its tab is on screen.
type extras struct {
	nodes  fetched[[]model.Node]
	events fetched[[]model.Event]
}

type fetched[T any] struct {
	// asked is the reading of the pool that the latest request was made for.
	asked *model.Pool
	value T
	err   error
	at    time.Time
}

func (p *Pane) load() {
	switch {
	case p.pool == nil || !p.visible:
	case p.tab == nodesTab && p.pool.Schema.ListsNodes:
		fetch(p, &p.extras.nodes, func(pool *model.Pool) ([]model.Node, error) { return p.session.Backend.Nodes(p.session.Context, pool) })
	case p.tab == timelineTab:
		fetch(p, &p.extras.events, func(pool *model.Pool) ([]model.Event, error) {
			return p.session.Backend.Events(p.session.Context, pool)
		})
	}
}

// fetch asks once for each reading of the pool, after the cursor has rested on it.
func fetch[T any](p *Pane, into *fetched[T], read func(*model.Pool) (T, error)) {
	const rest = 200 * time.Millisecond
	pool := p.pool
	if into.asked != nil && into.asked.Unchanged(pool) && (into.at.IsZero() || p.session.Now.Sub(into.at) < time.Minute) {
		return
	}
	into.asked = pool
	p.session.After(rest, func() {
		if into.asked != pool {
			return
		}
		p.session.Go(func() screen.Then {
			value, err := read(pool)
			return func() {
				if into.asked == pool || into.asked != nil && into.asked.Key == pool.Key && into.at.IsZero() {
					into.value, into.err, into.at = value, err, p.session.Now
				}
			}
		})
	})
}

func (p *Pane) nodeLines(width int) []text.Line {
	nodes := p.extras.nodes
	switch {
	case !p.pool.Schema.ListsNodes:
		return text.Wrap(nil, text.Dim, p.pool.Schema.Title+" does not list a pool's nodes.", width)
	case nodes.err != nil:
		return text.Wrap(text.Of(text.Bad, "✖ "), text.Warn, "The nodes cannot be listed: "+nodes.err.Error(), width)
	case nodes.at.IsZero():
		return []text.Line{text.Of(text.Dim, "Reading…")}
	}
	lines := []text.Line{text.Of(text.Dim, words.Plural(len(nodes.value), "node")+", read "+nodes.at.Format(time.TimeOnly))}
	for _, node := range nodes.value {
		status := text.Of(text.Good, "● "+node.Status)
		if !node.Ready {
			status = text.Of(text.Warn, "▲ "+node.Status)
		}
		lines = append(lines, status.Fit(14).Add(text.Plain, node.Name).Spread(text.Of(text.Dim, node.Address), width))
		if node.Problem != "" {
			lines = append(lines, text.Wrap(text.Space(2), text.Warn, node.Problem, width)...)
		}
	}
	return lines
}

func (p *Pane) timelineLines(width int) (lines []text.Line) {
	timeline := p.session.Backend.Timeline(p.pool)
	if sizes := timeline.Sizes; len(sizes) > 0 {
		sizes = sizes[max(len(sizes)-max(width-24, 1), 0):]
		lines = append(lines, text.Of(text.Dim, "size  ").Add(text.Accent, widget.Sparkline(sizes)).Add(text.Plain, fmt.Sprintf("  %d → %d", sizes[0], sizes[len(sizes)-1])), nil)
	}
	events := slices.Concat(timeline.Events, p.extras.events.value)
	slices.SortStableFunc(events, func(a, b model.Event) int { return a.Time.Compare(b.Time) })
	for _, event := range slices.Backward(events) {
		layout, role := time.TimeOnly, text.Plain
		if p.session.Now.Sub(event.Time) > 24*time.Hour {
			layout = "Jan _2  "
		}
		if event.FromProvider {
			role, event.Text = text.Dim, p.pool.Schema.Title+": "+event.Text
		}
		lines = append(lines, text.Wrap(text.Of(text.Dim, event.Time.Local().Format(layout)+"  "), role, event.Text, width)...)
	}
	if err := p.extras.events.err; err != nil {
		lines = append(lines, text.Wrap(nil, text.Warn, "The provider's events cannot be read: "+err.Error(), width)...)
	}
	if len(events) == 0 {
		lines = append(lines, text.Wrap(nil, text.Dim, "No change has been seen since pooldeck started.", width)...)
	}
	return lines
}

type yamlCache struct {
	pool  *model.Pool
	width int
	drawn []text.Line
}

func (c *yamlCache) lines(pool *model.Pool, width int) []text.Line {
	if c.pool == pool && c.width == width {
		return c.drawn
	}
	*c = yamlCache{pool: pool, width: width}
	source := pool.Schema.Redact(pool.Raw.JSON())
	if pool.Raw.Empty() {
		record, _ := json.Marshal(snapshot.Of(pool)) // it was read from JSON
		source = string(record)
	}
	for line := range strings.Lines(snapshot.YAML(source)) {
		line = strings.TrimSuffix(line, "\n")
		body := strings.TrimLeft(line, " -")
		prefix := text.Of(text.Dim, line[:len(line)-len(body)])
		if key, rest, isPair := strings.Cut(body+" ", ": "); isPair && prefix.Width()+len(key) < width*3/4 {
			prefix, body = prefix.Add(text.Accent, key+": "), strings.TrimSpace(rest)
		}
		c.drawn = append(c.drawn, text.Wrap(prefix, text.Plain, body, width)...)
	}
	return c.drawn
}
