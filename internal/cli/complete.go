package cli

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"pooldeck/model/query"
	"pooldeck/model/settings"
)

const noFiles = cobra.ShellCompDirectiveNoFileComp

// offers keeps the candidates that fit what is typed and mean nothing to a shell.
func offers(typed string, candidates []string) []string {
	candidates = slices.DeleteFunc(candidates, func(candidate string) bool {
		return !strings.HasPrefix(candidate, typed) || strings.ContainsFunc(candidate, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./=", r)
		})
	})
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func (in *invocation) completePool(
	cmd *cobra.Command, args []string, typed string,
) ([]string, cobra.ShellCompDirective) {
	const patience = 3 * time.Second
	a, err := in.newApp()
	if len(args) > 0 || err != nil {
		return nil, noFiles
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), patience)
	defer cancel()
	var full, short []string
	for _, pool := range a.Poller.Load(ctx).Pools {
		full = append(full, pool.String())
		short = append(short, pool.Short(), pool.Name)
	}
	if found := offers(typed, full); len(found) > 0 {
		return found, noFiles
	}
	return offers(typed, short), noFiles
}

func (in *invocation) completeKeys(typed, ending string) ([]string, cobra.ShellCompDirective) {
	var candidates []string
	for _, schema := range in.clouds.Schemas() {
		for _, key := range schema.Keys() {
			if strings.HasSuffix(key, ".") {
				candidates = append(candidates, key)
			} else if schema.Row(key).Access == settings.Editable {
				candidates = append(candidates, key+ending)
			}
		}
	}
	return offers(typed, candidates), noFiles | cobra.ShellCompDirectiveNoSpace
}

func (in *invocation) completeEdit(
	cmd *cobra.Command, args []string, typed string,
) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 && !cmd.Flags().Changed("query") {
		return in.completePool(cmd, args, typed)
	}
	return in.completeKeys(typed, "=")
}

func (in *invocation) completeQuery(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	candidates := query.NewCatalog(in.clouds.Schemas()).Complete(typed, nil)
	return offers(typed, candidates), noFiles | cobra.ShellCompDirectiveNoSpace
}
