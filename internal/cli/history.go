package cli

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/internal/store"
	"pooldeck/model"
	"pooldeck/model/journal"
)

func (in *invocation) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "history [POOL]",
		Short:             "Show the journal of writes, oldest first",
		Example:           "  pooldeck history --since 24h\n  pooldeck history prod-eu/web --since 7d -o json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: in.completePool,
	}
	format := outputFlag(cmd, output.Table, output.JSON, output.YAML)
	since := cmd.Flags().String("since", "", "show only the writes of the last `DURATION`, such as 90m, 24h or 7d")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var from time.Time
		if cmd.Flags().Changed("since") {
			age, err := parseAge(*since)
			if err != nil {
				return err
			}
			from = time.Now().Add(-age)
		}
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return in.out.History(format.Format, a.Journal.Since(from))
		}
		entries, err := in.writesTo(cmd.Context(), a, args[0])
		if err != nil {
			return err
		}
		return in.out.History(format.Format, oldestFirstSince(entries, from))
	}
	return cmd
}

var leadingDays = regexp.MustCompile(`^(\d{1,5})d`)

// parseAge reads a duration that may start with days.
func parseAge(text string) (time.Duration, error) {
	var days time.Duration
	rest := text
	if match := leadingDays.FindStringSubmatch(text); match != nil {
		count, _ := strconv.Atoi(match[1]) // a few digits
		days = time.Duration(count) * 24 * time.Hour
		rest = "0s" + strings.TrimPrefix(text, match[0])
	}
	length, err := time.ParseDuration(rest)
	if err != nil || days+length <= 0 {
		return 0, fmt.Errorf("--since %q is not a length of time; write it like 90m, 24h or 7d", text)
	}
	return days + length, nil
}

// writesTo lists a pool's writes, newest first. It asks the clouds only for a pool that the journal does not name,
// so it works offline and for a deleted pool.
func (in *invocation) writesTo(ctx context.Context, a *app.App, name string) ([]journal.Entry, error) {
	written, err := poolsWrittenTo(a.Journal, name)
	if err != nil {
		return nil, err
	}
	addresses := slices.Compact(slices.Sorted(maps.Values(written)))
	if len(addresses) > 1 {
		return nil, fmt.Errorf("%q matches several pools in the journal; give more of the address:\n  %s",
			name, strings.Join(addresses, "\n  "))
	}
	if len(written) == 0 {
		pool, err := (&finder{invocation: in, app: a}).toRead(ctx, name)
		if err != nil {
			return nil, err
		}
		entries, err := a.Journal.OfPool(pool.Key).Collect()
		return eachWriteOnce(entries), err
	}
	// The address by ID covers the pool's earlier names.
	targets := append(slices.Collect(maps.Keys(written)), addresses...)
	entries, err := a.Journal.OfPool(noPool, targets...).Collect()
	return eachWriteOnce(entries), err
}

// eachWriteOnce leaves out the batches, which hold other pools' writes too, and the steps that a migration holds.
func eachWriteOnce(entries []journal.Entry) []journal.Entry {
	migrations := map[string]bool{}
	for _, entry := range entries {
		if entry.Kind == model.MigrateKind {
			migrations[entry.ID] = true
		}
	}
	return slices.DeleteFunc(entries, func(entry journal.Entry) bool {
		return entry.Kind == model.BatchKind || migrations[entry.Batch]
	})
}

// noPool is a key that no pool has.
const noPool model.Key = "-"

// poolsWrittenTo finds the pools in the journal that an address or a suffix names.
// It maps each one's address by ID to the latest address by name that matches.
func poolsWrittenTo(from *store.Journal, name string) (map[string]string, error) {
	written := map[string]string{}
	for write, err := range from.OfNamesakes(name) {
		if err != nil {
			return nil, err
		}
		address, isPool := model.ParseAddress(write.Target)
		byID, hasID := model.ParseAddress(write.TargetByID)
		if !hasID {
			byID = address
		}
		pool := model.Pool{Address: address, Place: model.Place{Cluster: byID.Cluster, Pool: byID.Name}}
		isLatest := written[byID.String()] == ""
		if isPool && isLatest && write.Kind != model.BatchKind && pool.MatchesAddress(name) {
			written[byID.String()] = write.Target
		}
	}
	return written, nil
}

func oldestFirstSince(newestFirst []journal.Entry, from time.Time) store.Entries {
	return func(yield func(journal.Entry, error) bool) {
		for _, entry := range slices.Backward(newestFirst) {
			if !entry.Time.Before(from) && !yield(entry, nil) {
				return
			}
		}
	}
}
