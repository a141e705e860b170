// Package editor lets the operator edit a pool's settings as YAML in an editor of their own.
package editor

import (
	"cmp"
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/model/plan"
	"pooldeck/model/snapshot"
	"pooldeck/ui/screen"
	"pooldeck/ui/text"
)

// Checker reads and judges what the operator saved.
type Checker interface {
	// ReadText returns a small file as UTF-8.
	ReadText(path string) (string, error)
	// Preview does no I/O.
	Preview(pool *model.Pool, change plan.Change) *plan.Plan
}

// EditMsg edits a pool, going on from its draft if it has one.
type EditMsg struct{ Pool *model.Pool }

// visit is one run of the operator's editor. It travels in the messages below, which come in this order.
type visit struct {
	before draft
	// mistake is what the file was reopened for, if anything.
	mistake error
	dialog  *waitingDialog
	path    string
}

type writtenMsg struct {
	visit visit
	err   error
}

type exitedMsg struct {
	visit visit
	err   error
}

type savedMsg struct {
	visit           visit
	text            string
	runErr, readErr error
}

// Editor keeps each pool's draft until it is sent or thrown away. It is not a screen, since drafts
// outlive screens, but it gets messages as they do.
type Editor struct {
	ctx     context.Context
	shared  screen.Shared
	checker Checker
	files   *tempFiles
	drafts  map[model.Key]draft
	// inReview is the latest request for a confirmation, and reviewedPool the pool that it is for.
	inReview     screen.ID
	reviewedPool model.Key
}

// New has no drafts.
func New(ctx context.Context, shared screen.Shared, checker Checker) *Editor {
	files := &tempFiles{paths: map[string]bool{}}
	return &Editor{ctx: ctx, shared: shared, checker: checker, files: files, drafts: map[model.Key]draft{}}
}

// Close removes any file that is still being edited, as after a hang-up. It may be called from any goroutine.
func (e *Editor) Close() { e.files.close() }

// Update takes a draft through the operator's editor to the confirmation.
func (e *Editor) Update(msg tea.Msg) screen.Reply {
	switch msg := msg.(type) {
	case EditMsg:
		current, kept := e.drafts[msg.Pool.Key]
		if !kept {
			current = newDraft(msg.Pool)
		}
		return e.launch(current, nil)
	case writtenMsg:
		if msg.err != nil {
			alert := screen.AlertMsg{Text: "cannot write a file to edit: " + msg.err.Error() + "; set TMPDIR"}
			return screen.Ask(screen.CloseMsg{Screen: msg.visit.dialog}, alert)
		}
		return screen.Run(runEditor(e.ctx, msg.visit))
	case exitedMsg:
		return screen.Run(readBack(e.checker, e.files, msg))
	case savedMsg:
		return screen.Ask(screen.CloseMsg{Screen: msg.visit.dialog}).And(e.receive(msg))
	case screen.SentMsg:
		if msg.From == e.inReview {
			delete(e.drafts, e.reviewedPool)
		}
	}
	return screen.Reply{}
}

func (e *Editor) launch(current draft, mistake error) screen.Reply {
	content := current.text
	_, kept := e.drafts[current.pool.Key]
	switch {
	case mistake != nil:
		content = withRemark(mistake.Error(), content)
	case kept:
		content = withRemark(resumedRemark, content)
	}
	visit := visit{before: current, mistake: mistake, dialog: &waitingDialog{pool: current.pool}}
	return screen.Ask(screen.OpenMsg{Screen: visit.dialog}).And(screen.Run(writeFile(e.files, visit, content)))
}

func writeFile(files *tempFiles, visit visit, content string) tea.Cmd {
	return func() tea.Msg {
		path, err := files.create(content)
		visit.path = path
		return writtenMsg{visit: visit, err: err}
	}
}

func runEditor(ctx context.Context, visit visit) tea.Cmd {
	return tea.ExecProcess(editorCommand(ctx, visit.path), func(err error) tea.Msg {
		return exitedMsg{visit: visit, err: err}
	})
}

func readBack(checker Checker, files *tempFiles, exited exitedMsg) tea.Cmd {
	return func() tea.Msg {
		saved, err := checker.ReadText(exited.visit.path)
		files.remove(exited.visit.path)
		return savedMsg{visit: exited.visit, text: withoutRemarks(saved), runErr: exited.err, readErr: err}
	}
}

// receive keeps whatever was saved, even if the editor then failed.
func (e *Editor) receive(msg savedMsg) screen.Reply {
	saved := draft{pool: msg.visit.before.pool, text: msg.text}
	isUntouched := saved.text == msg.visit.before.text
	if msg.readErr == nil && !isUntouched {
		e.drafts[saved.pool.Key] = saved
	}
	if err := cmp.Or(msg.runErr, msg.readErr); err != nil {
		return screen.Say(text.Warn, "The editor failed ("+err.Error()+"); nothing was sent. Check $VISUAL and $EDITOR.")
	}
	if mistake := msg.visit.mistake; mistake != nil && isUntouched {
		return screen.Say(text.Warn, "Not sent; "+e.shared.Key(keymap.EditYAML)+" reopens your text. "+mistake.Error())
	}
	return e.review(saved)
}

// review asks for the confirmation, or reopens the text with its mistake.
func (e *Editor) review(saved draft) screen.Reply {
	pool := saved.pool
	change, err := saved.change()
	if errors.Is(err, snapshot.ErrEmpty) {
		return e.discard(pool)
	}
	if err != nil {
		return e.launch(saved, err)
	}
	planned := e.checker.Preview(pool, change)
	switch {
	case planned.Empty():
		return e.discard(pool)
	case planned.Refused():
		return e.launch(saved, errors.New(planned.Refusals()))
	}
	e.inReview = screen.NewID()
	e.reviewedPool = pool.Key
	intent := plan.EditIntent{Pool: pool, Change: change}
	return screen.Ask(screen.ConfirmMsg{Title: "Edit " + pool.String(), Intent: intent, From: e.inReview})
}

func (e *Editor) discard(pool *model.Pool) screen.Reply {
	delete(e.drafts, pool.Key)
	return screen.Say(text.Dim, "No change: nothing was sent.")
}
