package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/output"
	"pooldeck/model/words"
)

// exactly requires one argument for each name.
func exactly(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return fmt.Errorf("unexpected %q; usage: %s", args[len(names)], cmd.UseLine())
		}
		return atLeast(names...)(cmd, args)
	}
}

func atLeast(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing; usage: %s", names[len(args)], cmd.UseLine())
		}
		return nil
	}
}

// formatFlag is -o, limited to what a command can print.
type formatFlag struct {
	output.Format
	allowed []output.Format
}

func outputFlag(cmd *cobra.Command, allowed ...output.Format) *formatFlag {
	flag := &formatFlag{allowed[0], allowed}
	cmd.Flags().VarP(flag, "output", "o", "print as "+words.Either(allowed))
	var names []string
	for _, format := range allowed {
		names = append(names, string(format))
	}
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (f *formatFlag) String() string { return string(f.Format) }

func (*formatFlag) Type() string { return "FORMAT" }

func (f *formatFlag) Set(text string) error {
	f.Format = output.Format(strings.ToLower(text))
	if !slices.Contains(f.allowed, f.Format) {
		return fmt.Errorf("use %s", words.Either(f.allowed))
	}
	return nil
}
