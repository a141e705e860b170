package cli

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// singleValue refuses a second value for a flag that takes one. The last would otherwise win without a word,
// and `--query a --query b` would change pools that a rules out.
type singleValue struct {
	pflag.Value
	first *string
}

func (v *singleValue) Set(text string) error {
	if v.first != nil && *v.first != text {
		return fmt.Errorf("it is already given as %q, and takes one value", *v.first)
	}
	v.first = &text
	return v.Value.Set(text)
}

func refuseRepeatedFlags(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		_, isList := flag.Value.(pflag.SliceValue)
		if !isList && flag.Value.Type() != "bool" {
			flag.Value = &singleValue{Value: flag.Value}
		}
	})
	for _, child := range cmd.Commands() {
		refuseRepeatedFlags(child)
	}
}
