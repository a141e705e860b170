package detail

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/problem"
	"pooldeck/model/words"
	"pooldeck/ui/text"
	"pooldeck/ui/widget"
)

// stateLines give the pool's state, and the causes behind it.
func stateLines(page page) []text.Line {
	pool := page.pool
	state := widget.State(pool)
	if word := pool.ProviderState; word != "" && word != string(pool.Phase()) {
		state = state.Add(text.Dim, "  "+pool.Schema.Title+" says "+word)
	}
	lines := []text.Line{state}
	if stale, ok := page.shared.Fleet().Stale[pool.Key]; ok {
		age := words.Age(page.shared.Now().Sub(stale.Read))
		lines = append(lines, widget.Warning("Stale: read "+age+" ago. "+stale.Cause, page.width)...)
	}
	_, role := widget.StateLook(pool.State)
	for _, message := range pool.Messages {
		lines = append(lines, text.Wrap(text.Space(2), role, message, page.width)...)
	}
	for _, found := range problem.Of(pool) {
		if found.Kind == problem.Pressure || found.Kind == problem.Cordoned {
			lines = append(lines, widget.Warning(found.Cause, page.width)...)
		}
	}
	return lines
}

// rolloutLines describe the operation that is changing or blocking the pool, or that last failed to.
func rolloutLines(page page) []text.Line {
	pool, fleet := page.pool, page.shared.Fleet()
	if active, ok := fleet.Active[pool.Key]; ok {
		return operationLines(active, page)
	}
	if pool.Unfinished != nil {
		advice := ". " + page.shared.Key(keymap.Steer) + " resumes it."
		return widget.Warning(describe.Unfinished(*pool.Unfinished)+advice, page.width)
	}
	latest := slices.IndexFunc(fleet.Operations, func(o model.Operation) bool { return o.Concerns(pool) || o.Blocks(pool) })
	if latest < 0 || fleet.Operations[latest].Status == model.Succeeded {
		return nil
	}
	return operationLines(fleet.Operations[latest], page)
}

func operationLines(operation model.Operation, page page) []text.Line {
	const widestBar = 40
	now := page.shared.Now()
	role := text.Busy
	switch {
	case operation.Status == model.Failed:
		role = text.Bad
	case operation.Status != model.InProgress || operation.Stalled(now):
		role = text.Warn
	}
	summary := describe.Progress(operation, now)
	if operation.Place.Pool == "" {
		summary = "the cluster is busy: " + summary
	}
	indent := text.Space(2)
	lines := text.Wrap(indent, role, summary, page.width)
	if operation.Total > 0 && operation.InFlight() {
		bar := widget.Progress(page.theme, operation, min(page.width-indent.Width(), widestBar))
		lines = append(lines, indent.Join(bar))
	}
	lines = append(lines, text.Wrap(indent, text.Dim, widget.Timing(operation, now), page.width)...)
	return append(lines, text.Wrap(indent, text.Dim, operation.ID, page.width)...)
}
