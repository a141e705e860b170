package ui

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/describe"
	"pooldeck/model/policy"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

const flashTime = 8 * time.Second

// summary is the header's figures, worked out once for each snapshot.
type summary struct {
	nodes, uncounted           int
	changing, errors, degraded int
	unfinished                 int
	troubled                   bool
	// misspelt describes the policies that protect less than they seem to.
	misspelt []string
}

func summarise(fleet *model.Fleet, policies []policy.Policy) summary {
	total := summary{troubled: len(fleet.Stale) > 0 || len(fleet.Troubles()) > 0}
	if !fleet.Loading() {
		total.misspelt = policy.Misspelt(policies, fleet)
	}
	for _, pool := range fleet.Pools {
		if total.nodes += pool.Nodes.N; !pool.Nodes.Known {
			total.uncounted++
		}
		switch {
		case pool.State == model.Error:
			total.errors++
		case pool.State == model.Degraded:
			total.degraded++
		case pool.Unfinished != nil:
			total.unfinished++
		case pool.Changing():
			total.changing++
		}
	}
	return total
}

// View draws visible rows only, and does no I/O.
func (r *Root) View() tea.View {
	var frame text.Block
	frame.Add(r.header())
	banners := r.banners()
	frame.Add(banners[:min(len(banners), r.height/4)]...)
	footer := r.footer()
	footer = footer[:min(len(footer), max(r.height/4, 1))]
	room := max(r.height-len(frame.Lines)-len(footer), 0)
	frame.Append(r.layers(r.Session.Stack(), room))
	frame.Add(footer...)
	frame.Fill(r.height)

	view := tea.NewView(r.theme().Render(frame.Lines, r.width))
	view.AltScreen, view.WindowTitle = true, r.theme().Glyphs(r.title())
	if at := frame.Cursor; at != nil && at.X >= 0 && at.X < r.width {
		view.Cursor = tea.NewCursor(at.X, at.Y)
	}
	return view
}

// layers draws the top screen, over the nearest whole one below it if it is a dialog.
func (r *Root) layers(stack []screen.Screen, height int) text.Block {
	const frameWidth, frameHeight, smallest = 4, 2, 20
	top := stack[len(stack)-1]
	var block text.Block
	if inner := dialogWidth(top, r.width-frameWidth); inner > smallest && height > smallest/2 {
		below := slices.DeleteFunc(slices.Clone(stack), func(s screen.Screen) bool { return dialogWidth(s, r.width) > 0 })
		dialog := top.Draw(inner, height-frameHeight)
		dialog.Fill(min(len(dialog.Lines), height-frameHeight))
		// Scraps of a form, or of anything around a dialog as wide as the screen, would read as part of the plan.
		if block.Fill(height); len(below) == 1 && inner < r.width-frameWidth {
			block = r.layers(below, height)
		}
		block = text.Float(block, dialog, inner, r.width)
	} else {
		block = top.Draw(r.width, height)
	}
	block.Fill(height)
	return block
}

func dialogWidth(s screen.Screen, available int) int {
	if dialog, ok := s.(screen.Dialog); ok {
		return dialog.Width(available)
	}
	return 0
}

func (r *Root) header() text.Line {
	fleet, total := r.Session.Fleet, r.summary
	line := text.Of(text.Badge, " pooldeck ")
	if r.Mode != "" {
		line = line.Add(text.Alarm, " "+r.Mode+" ")
	}
	if len(fleet.Pools) == 0 && fleet.Loading() {
		return line.Add(text.Dim, " loading")
	}
	line = line.Add(text.Strong, fmt.Sprintf(" %d pools", len(fleet.Pools)))
	nodes := fmt.Sprintf("  %d nodes", total.nodes)
	if total.uncounted > 0 {
		nodes = fmt.Sprintf("  %d+ nodes", total.nodes)
	}
	if len(fleet.Hidden) > 0 {
		line = line.Add(text.Warn, fmt.Sprintf(" +%d hidden", len(fleet.Hidden)))
	}
	line = line.Add(text.Plain, nodes)
	freshness := r.freshness()
	counts := func(withWords bool) (counts text.Line) {
		add := func(n int, role text.Role, glyph, word string) {
			if !withWords {
				word = ""
			}
			if n > 0 {
				counts = counts.Add(role, fmt.Sprintf("  %s %d%s", glyph, n, word))
			}
		}
		add(total.changing, text.Busy, "◐", " changing")
		add(total.errors, text.Bad, "✖", " error")
		add(total.degraded, text.Warn, "▲", " degraded")
		add(total.unfinished, text.Warn, "◌", " unfinished")
		return counts
	}
	if full := line.Join(counts(true)); full.Width()+freshness.Width()+2 <= r.width {
		return full.Spread(freshness, r.width)
	}
	return line.Join(counts(false)).Spread(freshness, r.width)
}

// freshness counts the sources that answer, and gives the age of the oldest answer.
func (r *Root) freshness() text.Line {
	var good, all int
	oldest := r.Session.Now
	for _, source := range r.Session.Fleet.Sources {
		if source.NotInUse {
			continue
		}
		if all++; source.Problem == "" && !source.Loading() {
			if good++; source.Loaded.Before(oldest) {
				oldest = source.Loaded
			}
		}
	}
	role, line := text.Dim, fmt.Sprintf("%d/%d sources", good, all)
	if r.summary.troubled {
		role = text.Warn
	}
	// The idle clock ticks every ten seconds, so the age claims no more than that.
	if age := r.Session.Now.Sub(oldest); good > 0 && r.Mode != FileMode {
		line += ", <" + words.Age(age.Truncate(10*time.Second)+10*time.Second) + " old"
	}
	return text.Of(role, line+" ")
}

// FileMode labels a fleet that was opened from files, and so has no age.
const FileMode = "FILE"

func (r *Root) banners() (lines []text.Line) {
	const mostTroubles = 2
	session := r.Session
	if alerts := session.Alerts; len(alerts) > 0 {
		more := ""
		if len(alerts) > 1 {
			more = fmt.Sprintf(", %d more", len(alerts)-1)
		}
		lines = text.Wrap(text.Of(text.Bad, " ✖ "), text.Bad, fmt.Sprintf("%s (%s dismisses%s)", alerts[len(alerts)-1].Text, r.Keys.Key(keymap.Back), more), r.width)
	}
	for _, problem := range r.summary.misspelt {
		lines = append(lines, text.Wrap(text.Of(text.Warn, " ▲ "), text.Warn, problem, r.width)...)
	}
	troubles := session.Fleet.Troubles()
	for _, trouble := range troubles[:min(len(troubles), mostTroubles)] {
		message := describe.Sources(trouble) + ": "
		if trouble.Stale > 0 {
			message += words.Plural(trouble.Stale, "pool") + " stale, "
		}
		message += "failing for " + words.Age(session.Now.Sub(trouble.Since))
		if trouble.RetryAt.After(session.Now) {
			message += ", retry in " + words.Age(trouble.RetryAt.Sub(session.Now))
		}
		wrapped := text.Wrap(text.Of(text.Warn, " ▲ "), text.Warn, message+": "+trouble.Problem, r.width)
		lines = append(lines, wrapped[:min(len(wrapped), 3)]...)
	}
	if len(troubles) > mostTroubles {
		lines = append(lines, text.Of(text.Warn, fmt.Sprintf(" ▲ and %d more; %s shows them", len(troubles)-mostTroubles, r.Keys.Key(keymap.ShowSources))))
	}
	return lines
}

func (r *Root) footer() []text.Line {
	if flash := r.Session.Flash; flash.Text != "" {
		lines := text.Wrap(text.Space(1), flash.Role, flash.Text, r.width)
		return lines[:min(len(lines), 3)]
	}
	top := r.Session.Top()
	typist, canType := top.(interface{ Typing() bool })
	var line text.Line
	for _, action := range top.Hints() {
		binding := r.Keys.Of(action)
		i := slices.IndexFunc(binding.Keys, func(key string) bool { return !canType || !typist.Typing() || utf8.RuneCountInString(key) > 1 })
		if i < 0 {
			continue
		}
		role := text.Accent
		if binding.Scope == keymap.Pool && r.selected() != nil && len(r.Session.Marks) < 2 && r.unavailable(action) != "" {
			role = text.Dim
		}
		hint := text.Of(role, " "+binding.Keys[i]).Add(text.Dim, " "+binding.Label+" ")
		if line.Width()+hint.Width() <= r.width {
			line = line.Join(hint)
		}
	}
	return []text.Line{line}
}

// title shows the progress of the rollouts that the operator started or marked, for a window in the background.
func (r *Root) title() string {
	session := r.Session
	for _, run := range session.Runs {
		if run.Review.IsBatch {
			return fmt.Sprintf("pooldeck: batch %d/%d pools", len(run.Results), len(run.Review.Pools))
		}
	}
	var watched []model.Operation
	for key, operation := range session.Fleet.Active {
		if session.Marks[key] || session.Watching(key) {
			watched = append(watched, operation)
		}
	}
	done, total := 0, 0
	for _, operation := range watched {
		done, total = done+operation.Done, total+operation.Total
	}
	title := "pooldeck"
	switch len(watched) {
	case 0:
	case 1:
		title += ": " + describe.Target(watched[0]) + " " + watched[0].Kind
	default:
		title += ": " + words.Plural(len(watched), "rollout")
	}
	if total > 0 {
		title += fmt.Sprintf(" %d/%d", done, total)
	}
	return safetext.Clean(title)
}
