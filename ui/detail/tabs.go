package detail

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/activity"
	"pooldeck/model/kubelet"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
	"pooldeck/ui/theme"
)

// Reader knows more of a pool than the fleet holds. The methods without a context do no I/O.
type Reader interface {
	Nodes(ctx context.Context, pool *model.Pool) ([]model.Instance, error)
	Events(ctx context.Context, pool *model.Pool) ([]model.Event, error)
	RunningKubelet(ctx context.Context, pool *model.Pool) (node string, running kubelet.Settings, err error)
	// AllowTemporaryCredential lets the cloud issue one for the pool's cluster. It may have to wait for a read.
	AllowTemporaryCredential(pool *model.Pool)
	Past(ctx context.Context, pool *model.Pool) (activity.Past, error)
	Timeline(pool *model.Pool) model.Timeline
	// Locked says why the pool may not be changed, or "".
	Locked(pool *model.Pool) string
}

// page is what a tab is asked to show.
type page struct {
	shared screen.Shared
	pool   *model.Pool
	width  int
	theme  *theme.Theme
	// brief is set while the list's cursor is only passing by.
	brief bool
	// needle is what the operator is looking for, in lower case. A listTab leaves out the rows that lack it.
	needle string
}

// shows reports whether a row with some words passes the filter.
func (p page) shows(words ...string) bool {
	return p.needle == "" || strings.Contains(strings.ToLower(strings.Join(words, " ")), p.needle)
}

// showsLines is shows for a row that has been wrapped.
func (p page) showsLines(lines []text.Line) bool {
	var words []string
	for _, line := range lines {
		words = append(words, strings.TrimSpace(line.String()))
	}
	return p.shows(words...)
}

// listTab is a tab of rows, which a search filters.
type listTab interface{ isList() bool }

// tab is one of the pane's tabs, for one pool.
type tab interface {
	title() string
	lines(page page) []text.Line
}

// updater is a tab with data of its own. It gets the replies to its commands, and LayoutMsg while it is on screen.
type updater interface {
	update(msg tea.Msg, page page) screen.Reply
}

// cursorTab is a tab with rows to choose from. It is offered each action before the pane scrolls.
type cursorTab interface {
	// act reports whether the action was the tab's.
	act(action keymap.Action, height int) bool
	// cursorLines are those that must be on screen after an action.
	cursorLines() (first, last int)
	// chooseLine moves the cursor to the row that a line belongs to.
	chooseLine(line int)
}

// newTabs lists the tabs in order. They are made afresh for each pool, so that nothing of one shows for the next.
func newTabs(ctx context.Context, reader Reader) []tab {
	return []tab{
		overviewTab{reader},
		&kubeletTab{},
		labelsTab{},
		&nodesTab{instances: newRemote(ctx, reader.Nodes)},
		workloadsTab{},
		newTimelineTab(ctx, reader),
		&yamlTab{},
	}
}

func heading(title string) []text.Line { return []text.Line{nil, text.Of(text.Heading, title)} }

// fact is a name and its value, which wraps under itself.
func fact(name string, nameWidth int, role text.Role, value string, width int) []text.Line {
	if text.Width(name) >= nameWidth {
		return append(text.Wrap(nil, text.Dim, name, width), text.Wrap(text.Space(nameWidth), role, value, width)...)
	}
	return text.Wrap(text.Of(text.Dim, name).Fit(nameWidth), role, value, width)
}
