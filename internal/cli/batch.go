package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model/journal"
)

func (in *invocation) batchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "batch",
		Short: "Watch and steer batches, migrations and drains, whichever pooldeck runs them",
		RunE:  needsSubcommand,
	}
	cmd.AddCommand(
		in.batchListCommand(),
		in.batchWatchCommand(),
		in.orderCommand(journal.Pause, "Start nothing more until it is resumed"),
		in.orderCommand(journal.Resume, "Go on after a pause"),
		in.orderCommand(journal.Stop, "End it once what was sent has finished; its command resumes it"),
		in.orderCommand(journal.SkipSoak, "End the soak now, if the canary is well"),
		in.detachedCommand(),
	)
	return cmd
}

func (in *invocation) batchListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List those that run, and the latest that have ended", Args: exactly()}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		in.out.Batches(format.Format, a.Journal.Statuses(), time.Now())
		return nil
	}
	return cmd
}

func (in *invocation) batchWatchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "watch ID",
		Short: "Follow one to its end; interrupting this leaves it running",
		Args:  exactly("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := in.open(cmd.Context())
			if err != nil {
				return err
			}
			return in.watchBatch(cmd.Context(), a, args[0])
		},
	}
}

// followBatch calls isOver with each status of a batch, and returns the last.
func followBatch(ctx context.Context, a *app.App, id string, isOver func(journal.Status) bool) journal.Status {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var latest journal.Status
	a.Writes.WatchBatches(ctx, func(statuses []journal.Status) {
		i := slices.IndexFunc(statuses, func(status journal.Status) bool { return status.ID == id })
		if i >= 0 {
			latest = statuses[i]
		}
		if i < 0 || isOver(latest) || !latest.State.IsLive() {
			cancel()
		}
	})
	return latest
}

// watchBatch prints a line for each change, and exits as the batch's own command would.
func (in *invocation) watchBatch(ctx context.Context, a *app.App, id string) error {
	state := journal.Running
	said := map[string]string{}
	status := followBatch(ctx, a, id, func(status journal.Status) bool {
		for _, item := range status.Items {
			if item.Text != "" && item.Text != said[item.ID] {
				said[item.ID] = item.Text
				in.out.Linef("%s: %s", item.Name, item.Text)
			}
		}
		if status.State != state && status.State.IsLive() {
			state = status.State
			in.out.Linef("%s", state)
		}
		return false
	})
	ending := fmt.Sprintf("%s: %s: %s", status.Title, status.Standing(), status.Doing(time.Now()))
	switch {
	case status.ID == "":
		return fmt.Errorf("there is no batch %q; `pooldeck batch list` shows what there is", id)
	case status.State.IsLive():
		return &exit{exitFailed, "stopped watching; batch " + id + " goes on"}
	case !status.Result.OK():
		return &exit{exitFailed, ending}
	}
	in.out.Linef("%s", ending)
	return nil
}

func (in *invocation) orderCommand(order journal.Order, help string) *cobra.Command {
	return &cobra.Command{
		Use:   string(order) + " ID",
		Short: help,
		Args:  exactly("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, err := in.open(cmd.Context())
			if err == nil {
				err = a.Writes.Order(args[0], order)
			}
			if err != nil {
				return err
			}
			// A call to the cloud that is under way can take an hour, and is not waited for.
			ctx, cancel := context.WithTimeout(cmd.Context(), 5*time.Second)
			defer cancel()
			status := followBatch(ctx, a, args[0], func(status journal.Status) bool { return status.Obeys(order) })
			in.out.Linef("%s", status.Line(time.Now()))
			return nil
		},
	}
}

func (in *invocation) detachedCommand() *cobra.Command {
	return &cobra.Command{
		Use:    app.DetachedCommand[1],
		Hidden: true,
		Args:   exactly(),
		Run: func(cmd *cobra.Command, _ []string) {
			// Go ends a program that writes to a closed standard output, unless it asks for the signal.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			a, err := in.newApp()
			if err != nil {
				app.RefuseDetached(in.streams.Out, err)
				return
			}
			a.RunDetached(cmd.Context(), in.streams.In, in.streams.Out)
		},
	}
}
