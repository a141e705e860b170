package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/model"
)

// writeFlags are shared by every command that changes something.
type writeFlags struct {
	dryRun, yes, wait, waitIfBusy, showRequests bool
	timeout                                     time.Duration
}

func addWriteFlags(cmd *cobra.Command) *writeFlags {
	f := &writeFlags{}
	flags := cmd.Flags()
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the plan and change nothing")
	flags.BoolVarP(&f.yes, "yes", "y", false, "confirm, accept warnings and stand for the typed name; overrides no refusal or policy")
	flags.BoolVar(&f.wait, "wait", false, "follow the operation to its end and read the pool back")
	flags.BoolVar(&f.waitIfBusy, "wait-if-busy", false, "wait for an operation that blocks the write, then plan again")
	flags.BoolVar(&f.showRequests, "show-requests", false, "also print the exact requests, and the equivalent commands")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop waiting after this `DURATION`; the operation continues")
	return f
}

func limited(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, timeout)
}

// openToWrite lets a dry run plan where nothing may be sent.
func (a *app) openToWrite(ctx context.Context, flags *writeFlags) (*world, error) {
	w, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	if w.Rehearsal = flags.dryRun; w.ReadOnly != "" && !flags.dryRun {
		return nil, fmt.Errorf("refused: %s; --dry-run still shows the plan", w.ReadOnly)
	}
	return w, nil
}

var errRefused = errors.New("nothing was changed")

// write shows a plan, has it confirmed, and runs it.
func (a *app) write(ctx context.Context, w *world, flags *writeFlags, makePlan func() (*model.Plan, error)) error {
	plan, err := a.planWhenFree(ctx, w, flags, makePlan)
	if err != nil {
		return err
	}
	if plan.Empty() {
		a.out.Linef("%s: no change", plan.Pool)
		a.out.Findings(plan, a.err)
		if !flags.wait || flags.dryRun || plan.Kind == model.SteerPlan && !plan.Verb.Proceeds() {
			return nil
		}
		// A rerun script must not get ahead of the operation that its first run started.
		return a.wait(ctx, w, plan.Pool, flags.timeout, plan.Kind == model.DeletePlan)
	}
	a.out.Plan(plan, a.err)
	if plan.Refused() {
		return errRefused
	}
	if flags.showRequests && !plan.Pool.Raw.Empty() {
		a.out.Requests(plan)
	}
	if flags.dryRun {
		if plan.Busy != nil {
			a.err.Linef("warning: %s", plan.Busy.Obstacle())
		}
		a.out.Linef("dry run: nothing was changed")
		return nil
	}
	if err := a.confirmPlan(ctx, plan, flags); err != nil {
		return err
	}
	ctx, cancel := limited(ctx, flags.timeout)
	defer cancel()
	meter := a.meter(false)
	result := w.Run(ctx, plan, flags.wait, meter.show)
	meter.finish()
	if err := a.report(result, flags.wait && ctx.Err() != nil); err != nil || !flags.wait || plan.Kind != model.SteerPlan || !plan.Verb.Proceeds() {
		return err
	}
	return a.wait(ctx, w, plan.Pool, 0, false)
}

func (a *app) planWhenFree(ctx context.Context, w *world, flags *writeFlags, makePlan func() (*model.Plan, error)) (*model.Plan, error) {
	for {
		plan, err := makePlan()
		if err != nil || plan.Busy == nil || plan.Refused() || flags.dryRun {
			return plan, err
		}
		if !flags.waitIfBusy && (flags.yes || !a.agrees(ctx, plan.Busy.Obstacle()+". Wait for it?")) {
			return nil, fmt.Errorf("%s, so nothing was changed; add --wait-if-busy to wait for it", plan.Busy.Obstacle())
		}
		waiting, cancel := limited(ctx, flags.timeout)
		meter := a.meter(false)
		err = w.AwaitIdle(waiting, plan.Pool, meter.show)
		meter.finish()
		if cancel(); err != nil {
			return nil, err
		}
	}
}

func (a *app) confirmPlan(ctx context.Context, plan *model.Plan, flags *writeFlags) error {
	if len(plan.Danger) == 0 {
		return a.confirm(ctx, flags, "", "")
	}
	return a.confirm(ctx, flags, "Careful: "+strings.Join(plan.Danger, ", and ")+". Type the pool's name", plan.Pool.Name)
}

// confirm asks for a yes, or for some text to be typed.
func (a *app) confirm(ctx context.Context, flags *writeFlags, request, expected string) error {
	switch {
	case flags.yes:
		return nil
	case terminal(a.streams.In) == nil:
		return errors.New("nothing was changed: there is no terminal to confirm on; add --yes")
	case expected == "" && a.agrees(ctx, "Apply?"):
		return nil
	case expected != "" && a.ask(ctx, request+" ("+expected+") to confirm: ") == expected:
		return nil
	}
	return errors.New("cancelled; nothing was changed")
}

func (a *app) agrees(ctx context.Context, question string) bool {
	answer := strings.ToLower(a.ask(ctx, question+" [y/N] "))
	return answer == "y" || answer == "yes"
}

// ask returns "" when there is nobody to ask. What was typed before the question is thrown away.
func (a *app) ask(ctx context.Context, question string) string {
	input := terminal(a.streams.In)
	if input == nil || discardInput(input) != nil {
		return ""
	}
	a.err.Raw(model.Clean(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(input).ReadString('\n') // an unfinished line is still the answer
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		a.err.Raw("\n")
		return ""
	}
}

// report prints how a write ended. cutShort is set when a wait that was asked for did not see the end.
func (a *app) report(result model.Write, cutShort bool) error {
	text := strings.Join(result.Report(), "\n")
	if result.ID != "" {
		text += "\njournal entry " + result.ID
	}
	switch {
	case result.Result.Untouched() && result.Result != model.NoChange:
		return &exit{exitUnchanged, text}
	case !result.Result.OK() || cutShort && result.Result != model.Done:
		return &exit{exitFailed, text}
	}
	a.out.Lines(text)
	return nil
}

func (a *app) writeBatch(ctx context.Context, w *world, flags *writeFlags, batch *model.Batch) error {
	for _, plan := range batch.Plans {
		if a.out.Plan(plan, a.err); flags.showRequests && !plan.Pool.Raw.Empty() {
			a.out.Requests(plan)
		}
	}
	for _, skip := range batch.Skipped {
		if skip.Settled {
			a.out.Linef("%s: no change", skip.Pool)
		} else {
			a.err.Linef("skipped %s: %s", skip.Pool, skip.Reason)
		}
	}
	switch {
	case len(batch.Plans) == 0 && batch.Unsettled() > 0:
		return errRefused
	case len(batch.Plans) == 0:
		return nil
	}
	for _, sentence := range batch.Procedure() {
		a.out.Lines(sentence)
	}
	if flags.dryRun {
		a.out.Linef("dry run: nothing was changed")
		return nil
	}
	if err := a.confirm(ctx, flags, "Type the number of pools", strconv.Itoa(len(batch.Plans))); err != nil {
		return err
	}
	ctx, cancel := limited(ctx, flags.timeout)
	defer cancel()
	meter := a.meter(true)
	result := w.RunBatch(ctx, batch, meter.show)
	meter.finish()
	return a.report(result, false)
}
