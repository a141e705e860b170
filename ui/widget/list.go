package widget

import (
	"slices"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/query"
	"pooldeck/ui/layout"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Items tells a List about the things in it. Its methods change nothing.
type Items[T any] interface {
	// Same reports whether two readings are of one item, so that the cursor can follow it.
	Same(a, b T) bool
	// Searchable is the text that the filter looks in, and the item's pool if it has one.
	Searchable(item T) (string, *model.Pool)
	// Row draws an item.
	Row(item T, area layout.Area) []text.Line
}

// List is a page of items with a filter and a cursor, a title above and the selected item's details below.
type List[T any] struct {
	items     Items[T]
	rowHeight int

	all []T
	// searchable has an entry for each of all. It is made when the filter first needs it.
	searchable []searchable
	filter     Filter
	// shown are the items that pass the filter. The cursor is among these.
	shown  []T
	cursor Cursor

	head, details layout.Box
	rowArea       layout.Area
}

type searchable struct {
	text string
	pool *model.Pool
}

// NewList is empty. With a catalog, its filter takes fleet query terms too.
func NewList[T any](items Items[T], rowHeight int, catalog *query.Catalog) *List[T] {
	return &List[T]{items: items, rowHeight: rowHeight, filter: Filter{Catalog: catalog}}
}

// Set replaces the items. The cursor stays on its item or, if that has gone, on its neighbour.
func (l *List[T]) Set(all []T) {
	l.all = all
	l.searchable = nil
	index := l.narrow()
	l.cursor.Keep(index, len(l.shown))
}

// Len counts the items, whatever the filter.
func (l *List[T]) Len() int { return len(l.all) }

// Shown are the items that pass the filter. The caller must not change them.
func (l *List[T]) Shown() []T { return l.shown }

// SelectFirst puts the cursor on the first wanted item, if there is one.
func (l *List[T]) SelectFirst(wanted func(T) bool) {
	l.cursor.Index = max(slices.IndexFunc(l.shown, wanted), 0)
}

// Selected is the item under the cursor.
func (l *List[T]) Selected() (item T, ok bool) {
	if len(l.shown) == 0 {
		return item, false
	}
	return l.shown[l.cursor.Index], true
}

// Takes keys while the filter is being typed.
func (l *List[T]) Takes(key screen.KeyMsg) bool { return l.filter.Takes(key) }

// Hints adds the filter's key to a screen's own.
func (l *List[T]) Hints(actions ...keymap.Action) []keymap.Action { return l.filter.Hints(actions...) }

// Type edits the filter.
func (l *List[T]) Type(key screen.KeyMsg) {
	l.filter.Type(key)
	l.refilter()
}

// Act moves or filters, and passes any other action on.
func (l *List[T]) Act(action keymap.Action) screen.Reply {
	isForFilter := l.filter.Act(action)
	if isForFilter {
		l.refilter()
		return screen.Reply{}
	}
	return screen.PassUnless(l.cursor.Move(action, len(l.shown)))
}

// refilter goes to the top if the cursor's item no longer passes.
func (l *List[T]) refilter() {
	index := l.narrow()
	l.cursor.Keep(max(index, 0), len(l.shown))
}

// narrow applies the filter, and returns where the cursor's item is now, or -1.
func (l *List[T]) narrow() int {
	was, hadOne := l.Selected()
	l.shown = l.matching()
	if !hadOne {
		return -1
	}
	return slices.IndexFunc(l.shown, func(item T) bool { return l.items.Same(item, was) })
}

func (l *List[T]) matching() []T {
	if !l.filter.Active() {
		return l.all
	}
	if l.searchable == nil {
		for _, item := range l.all {
			words, pool := l.items.Searchable(item)
			l.searchable = append(l.searchable, searchable{words, pool})
		}
	}
	var matching []T
	for i, entry := range l.searchable {
		if l.filter.Matches(entry.text, entry.pool) {
			matching = append(matching, l.all[i])
		}
	}
	return matching
}
