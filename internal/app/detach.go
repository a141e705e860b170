package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"pooldeck/internal/apply"
	"pooldeck/model/journal"
	"pooldeck/model/plan"
)

// DetachedCommand is the hidden command of a background pooldeck. It calls RunDetached.
var DetachedCommand = []string{"batch", "run"}

// verdict is all that a background pooldeck tells the one that started it.
type verdict struct {
	// Problem is empty once the work has begun.
	Problem string
}

// Detach hands a Review that the operator consented to over to a background pooldeck, and returns once that has begun.
func (a *App) Detach(ctx context.Context, review *plan.Review, consent plan.Consent) journal.Entry {
	status := review.Steering.Status
	entry := journal.Entry{Kind: status.Kind, Target: status.Title, Result: journal.NotSent}
	_, err := consent.Take()
	if err == nil {
		err = a.startDetached(ctx, a.handOver(review))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		entry.Result = journal.Uncertain
		entry.Message = "the background pooldeck may have begun; `pooldeck batch list` shows it"
	case err != nil:
		entry.Message = err.Error()
	default:
		return detachedEntry(status)
	}
	return entry
}

// detachedEntry reports work that has begun in the background.
func detachedEntry(status journal.Status) journal.Entry {
	return journal.Entry{
		ID: status.ID, Kind: status.Kind, Target: status.Title, Result: journal.Accepted,
		Message: fmt.Sprintf("it runs in the background as batch %s; `pooldeck batch watch %[1]s` follows it", status.ID),
	}
}

func (a *App) startDetached(ctx context.Context, work handover) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	request, err := json.Marshal(work)
	if err != nil {
		return err
	}
	cmd := exec.Command(program, append(DetachedCommand, a.options.Args...)...)
	// In a session of its own it has no terminal, so no hang-up reaches it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Stdin = bytes.NewReader(request)
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start a background pooldeck: %w; run it without --detach, in tmux", err)
	}
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	var answer verdict
	err = json.NewDecoder(output).Decode(&answer)
	go func() { _ = cmd.Wait() }() // its result is in the journal
	switch {
	case err != nil:
		return errors.New("the background pooldeck ended before it began; run it without --detach to see why")
	case answer.Problem != "":
		return errors.New(answer.Problem)
	}
	return nil
}

// RefuseDetached answers for a background pooldeck that cannot even start.
func RefuseDetached(output io.Writer, problem error) {
	_ = json.NewEncoder(output).Encode(verdict{problem.Error()}) // nobody else could be told
}

// RunDetached plans the work that it is handed once more, and runs it if that asks for no more than was consented to.
func (a *App) RunDetached(ctx context.Context, input io.Reader, output io.Writer) {
	review, consent, err := a.takeOver(ctx, input)
	if err != nil {
		RefuseDetached(output, err)
		return
	}
	timeout := review.Timeout
	if given := review.Options.Timeout; given != nil {
		timeout = *given
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	hasBegun := false
	entry := a.Writes.Run(ctx, consent, apply.RunOptions{Wait: true, WaitIfBusy: true, Started: func() {
		hasBegun = true
		_ = json.NewEncoder(output).Encode(verdict{}) // the link may have dropped already
	}})
	if !hasBegun {
		RefuseDetached(output, errors.New(entry.Message))
	}
}

func (a *App) takeOver(ctx context.Context, input io.Reader) (*plan.Review, plan.Consent, error) {
	var work handover
	err := json.NewDecoder(input).Decode(&work)
	if err != nil {
		return nil, plan.Consent{}, fmt.Errorf("this command is only for --detach: %w", err)
	}
	intent, err := a.intentOf(ctx, work)
	if err != nil {
		return nil, plan.Consent{}, err
	}
	review, err := a.Writes.Review(ctx, intent, work.Options)
	if err != nil {
		return nil, plan.Consent{}, err
	}
	if review.Status != plan.ReviewReady {
		return nil, plan.Consent{}, errors.New("the plan changed since it was shown, and can no longer run; look again")
	}
	consent, err := review.ConfirmOnTerms(work.Terms)
	return review, consent, err
}
