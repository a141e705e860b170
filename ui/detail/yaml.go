package detail

import (
	"encoding/json"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/model"
	"pooldeck/model/snapshot"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// yamlTab keeps its lines for as long as the reading and the width are the same: they are slow to make.
type yamlTab struct {
	pool  *model.Pool
	width int
	made  []text.Line
}

func (*yamlTab) title() string { return "YAML" }

func (t *yamlTab) update(msg tea.Msg, page page) screen.Reply {
	_, onScreen := msg.(screen.LayoutMsg)
	if onScreen && (t.pool != page.pool || t.width != page.width) {
		*t = yamlTab{pool: page.pool, width: page.width, made: yamlLines(page.pool, page.width)}
	}
	return screen.Reply{}
}

func (t *yamlTab) lines(page) []text.Line { return t.made }

func yamlLines(pool *model.Pool, width int) []text.Line {
	source := pool.Schema.Redact(pool.Raw.JSON())
	if pool.Raw.Empty() {
		record, _ := json.Marshal(snapshot.Of(pool)) // it was read from JSON
		source = string(record)
	}
	var lines []text.Line
	for line := range strings.Lines(snapshot.YAML(source)) {
		line = strings.TrimSuffix(line, "\n")
		body := strings.TrimLeft(line, " -")
		prefix := text.Of(text.Dim, strings.TrimSuffix(line, body))
		key, value, isPair := strings.Cut(body+" ", ": ")
		leavesRoom := prefix.Width()+len(key) < width*3/4
		if isPair && leavesRoom {
			prefix = prefix.Add(text.Accent, key+": ")
			body = strings.TrimSpace(value)
		}
		lines = append(lines, text.Wrap(prefix, text.Plain, body, width)...)
	}
	return lines
}
