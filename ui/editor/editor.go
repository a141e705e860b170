// Package editor lets the operator edit a pool's settings as YAML in an editor of their own.
package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"pooldeck/internal/textfile"
	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/safetext"
	"pooldeck/model/settings"
	"pooldeck/model/snapshot"
	"pooldeck/ui/confirm"
	"pooldeck/ui/picker"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// mistake starts the comments that pooldeck adds, and takes away again.
const mistake = "# ! "

// draft is text that has not been sent, with the reading of the pool that it started from.
type draft struct {
	pool *model.Pool
	text string
}

// Editor keeps each pool's draft until it is sent or thrown away.
type Editor struct {
	session *screen.Session
	drafts  map[model.Key]draft
	files   *tempFiles
}

// New has no drafts.
func New(session *screen.Session) *Editor {
	return &Editor{session: session, drafts: map[model.Key]draft{}, files: &tempFiles{paths: map[string]bool{}}}
}

// Close removes any file that is still being edited, as after a hang-up. It may be called from any goroutine.
func (e *Editor) Close() { e.files.close() }

// settingsText is a pool's settings as the editor gets them, with nothing that could act on a terminal.
func settingsText(pool *model.Pool) string {
	return safetext.EscapeControls(snapshot.Editable(pool.Schema, editable(pool)))
}

func editable(pool *model.Pool) settings.Values {
	return slices.DeleteFunc(slices.Clone(pool.Settings), func(entry settings.Entry) bool { return pool.Schema.Row(entry.Key).Access != settings.Editable })
}

// Open edits a pool, going on from its draft if it has one.
func (e *Editor) Open(pool *model.Pool) {
	current, resumed := e.drafts[pool.Key]
	if !resumed {
		current = draft{pool, "# " + safetext.Clean(pool.String()) + "\n# Change, add or delete lines; a deleted line unsets its key. You confirm before anything is sent.\n" +
			"# An empty file cancels.\n" + settingsText(pool)}
	}
	e.launch(current, nil)
}

func (e *Editor) launch(current draft, problem error) {
	content := current.text
	if _, kept := e.drafts[current.pool.Key]; problem != nil {
		content = mistake + safetext.Clean(problem.Error()) + "\n" + content
	} else if kept {
		content = mistake + "This is your unsent draft; only what you changed in it will be sent. Empty the file to start from the pool as it is now.\n" + content
	}
	// A dialog stays up meanwhile, so that keys typed for the editor are not taken for commands.
	waiting := picker.Open(e.session, "Editing "+current.pool.Short(), nil)
	waiting.Waiting = "Waiting for the editor…"
	e.session.Go(func() screen.Then {
		path, err := e.files.create(content)
		if err != nil {
			return func() {
				e.session.Pop(waiting)
				e.session.Alert("cannot write a file to edit: " + err.Error() + "; set TMPDIR")
			}
		}
		command := editorCommand(e.session.Context, path)
		return func() {
			e.session.Do(tea.ExecProcess(command, func(runErr error) tea.Msg {
				return screen.Then(func() { e.collect(current, waiting, path, problem, runErr) })
			}))
		}
	})
}

func (e *Editor) collect(before draft, waiting screen.Screen, path string, problem, runErr error) {
	e.session.Go(func() screen.Then {
		saved, err := textfile.Read(path, nil, textfile.Small)
		e.files.remove(path)
		for strings.HasPrefix(saved, mistake) {
			_, saved, _ = strings.Cut(saved, "\n")
		}
		return func() {
			e.session.Pop(waiting)
			if err == nil && saved != before.text {
				e.drafts[before.pool.Key] = draft{before.pool, saved}
			}
			if err = cmp.Or(runErr, err); err != nil {
				e.session.Say(text.Warn, "The editor failed ("+err.Error()+"); nothing was sent. Check $VISUAL and $EDITOR.")
			} else if problem != nil && saved == before.text {
				e.session.Say(text.Warn, "Not sent; "+e.session.Keys.Key(keymap.EditYAML)+" reopens your text. "+problem.Error())
			} else {
				e.review(draft{before.pool, saved})
			}
		}
	})
}

func (e *Editor) review(current draft) {
	pool := current.pool
	// The line for the mistake is counted, so that line numbers are right in the reopened file.
	wanted, err := snapshot.ParseEditable("\n" + current.text)
	change := plan.Change{Edits: differences(pool, wanted), KeepLimitKind: true}
	planned := e.session.Backend.Preview(pool, change)
	switch {
	case errors.Is(err, snapshot.ErrEmpty) || err == nil && planned.Empty():
		delete(e.drafts, pool.Key)
		e.session.Say(text.Dim, "No change: nothing was sent.")
	case err != nil:
		e.launch(current, err)
	case planned.Refused():
		e.launch(current, errors.New(planned.Refusals()))
	default:
		confirm.Open(e.session, confirm.Request{Title: "Edit " + pool.String(), Sent: func() { delete(e.drafts, pool.Key) },
			Intent: plan.EditIntent{Pool: pool, Change: change}})
	}
}

// differences keeps only what the operator changed, so that others' changes to the rest survive.
func differences(pool *model.Pool, wanted []settings.Edit) []settings.Edit {
	var set, unset []settings.Edit
	kept := map[string]bool{}
	// A line that reads as it was written is no change, however odd its key or value.
	written, _ := snapshot.ParseEditable(settingsText(pool)) // it fails only for a pool without settings
	untouched := map[settings.Edit]bool{}
	for _, edit := range written {
		untouched[edit] = true
	}
	for _, edit := range wanted {
		if untouched[edit] {
			kept[edit.Key] = true
			continue
		}
		ref, known := pool.Schema.Lookup(edit.Key)
		kept[ref.Key] = true
		if !known || !pool.Schema.Same(ref.Key, pool.Settings.Get(ref.Key), edit.Value) {
			set = append(set, settings.Assign(edit.Key, edit.Value)...)
		}
	}
	for _, entry := range editable(pool) {
		// Limits go by themselves when autoscaling is turned off.
		if !kept[entry.Key] && entry.Key != settings.KeyMin && entry.Key != settings.KeyMax {
			unset = append(unset, settings.Edit{Key: entry.Key})
		}
	}
	return append(unset, set...)
}
